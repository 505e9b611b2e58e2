"""All that Florence says in words."""

# ruff: noqa: F401 (envs/words/words.py looks these up by name)
from florentine.envs.florence import guide, labels
from florentine.envs.florence.events import EVENT_KINDS, move_events, opening_events, round_number
from florentine.envs.florence.explanations import cost, explain
from florentine.envs.florence.narration import CAVEAT, HAS_SECRETS, SENTENCES
from florentine.envs.florence.refusals import why_illegal
from florentine.envs.florence.result import final_scoring, score_sheet
from florentine.envs.florence.rulebook import GOAL, glossary, move_forms, rules_text
from florentine.envs.florence.view import question, summary
