"""All that Florence says in words."""

from florentine.envs.florence.explanations import cost, explain
from florentine.envs.florence.narration import CAVEAT, HAS_SECRETS, narrate, opening
from florentine.envs.florence.refusals import why_illegal
from florentine.envs.florence.result import final_scoring, score_sheet
from florentine.envs.florence.rulebook import GOAL, glossary, move_forms, rules_text
from florentine.envs.florence.view import question, summary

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
