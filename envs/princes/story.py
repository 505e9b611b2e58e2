"""All that The Princes of Florence says in words."""

# ruff: noqa: F401 (envs/words/words.py looks these up by name)
from florentine.envs.princes import guide, labels
from florentine.envs.princes.events import EVENT_KINDS, move_events, opening_events, round_number
from florentine.envs.princes.explanations import cost, explain
from florentine.envs.princes.narration import CAVEAT, HAS_SECRETS, SENTENCES
from florentine.envs.princes.refusals import why_illegal
from florentine.envs.princes.result import final_scoring, score_sheet
from florentine.envs.princes.rulebook import GOAL, glossary, move_forms, rules_text
from florentine.envs.princes.view import preview, question, summary
