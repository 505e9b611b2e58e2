"""All that The Princes of Florence says in words."""

# ruff: noqa: F401 (envs/words/words.py looks these up by name)
from florentine.envs.princes.picture import guide
from florentine.envs.princes.words import labels
from florentine.envs.princes.words.events import EVENT_KINDS, move_events, opening_events, round_number
from florentine.envs.princes.words.explanations import cost, explain
from florentine.envs.princes.words.narration import CAVEAT, HAS_SECRETS, SENTENCES
from florentine.envs.princes.words.refusals import why_illegal
from florentine.envs.princes.words.result import final_scoring, score_sheet
from florentine.envs.princes.words.rulebook import GOAL, glossary, move_forms, rules_text
from florentine.envs.princes.words.view import preview, question, summary
