"""All that Medici says in words."""

# ruff: noqa: F401 (envs/words/words.py looks these up by name)
from florentine.envs.medici.picture import guide
from florentine.envs.medici.words import labels
from florentine.envs.medici.words.events import EVENT_KINDS, move_events, opening_events, round_number
from florentine.envs.medici.words.explanations import cost, explain
from florentine.envs.medici.words.narration import CAVEAT, HAS_SECRETS, SENTENCES
from florentine.envs.medici.words.refusals import why_illegal
from florentine.envs.medici.words.result import final_scoring, score_sheet
from florentine.envs.medici.words.rulebook import GOAL, glossary, move_forms, rules_text
from florentine.envs.medici.words.view import question, summary
