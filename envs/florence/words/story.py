"""All that Florence says in words."""

# ruff: noqa: F401 (envs/words/words.py looks these up by name)
from florentine.envs.florence.picture import guide
from florentine.envs.florence.words import labels
from florentine.envs.florence.words.events import EVENT_KINDS, move_events, opening_events, round_number
from florentine.envs.florence.words.explanations import cost, explain
from florentine.envs.florence.words.narration import CAVEAT, HAS_SECRETS, SENTENCES
from florentine.envs.florence.words.refusals import why_illegal
from florentine.envs.florence.words.result import final_scoring, score_sheet
from florentine.envs.florence.words.rulebook import GOAL, glossary, move_forms, rules_text
from florentine.envs.florence.words.view import question, summary
