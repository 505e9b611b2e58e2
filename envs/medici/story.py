"""All that Medici says in words."""

from florentine.envs.medici.explanations import cost, explain
from florentine.envs.medici.narration import CAVEAT, HAS_SECRETS, narrate, opening
from florentine.envs.medici.refusals import why_illegal
from florentine.envs.medici.result import final_scoring, score_sheet
from florentine.envs.medici.rulebook import GOAL, glossary, move_forms, rules_text
from florentine.envs.medici.view import question, summary

__all__ = [
    "CAVEAT",
    "GOAL",
    "HAS_SECRETS",
    "cost",
    "explain",
    "final_scoring",
    "glossary",
    "move_forms",
    "narrate",
    "opening",
    "question",
    "rules_text",
    "score_sheet",
    "summary",
    "why_illegal",
]
