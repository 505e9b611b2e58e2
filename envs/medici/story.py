"""All that Medici says in words."""

# ruff: noqa: F401 (envs/words/words.py looks these up by name)
from florentine.envs.medici import guide, labels
from florentine.envs.medici.events import EVENT_KINDS, move_events, opening_events, round_number
from florentine.envs.medici.explanations import cost, explain
from florentine.envs.medici.narration import CAVEAT, HAS_SECRETS, SENTENCES
from florentine.envs.medici.refusals import why_illegal
from florentine.envs.medici.result import final_scoring, score_sheet
from florentine.envs.medici.rulebook import GOAL, glossary, move_forms, rules_text
from florentine.envs.medici.view import question, summary
