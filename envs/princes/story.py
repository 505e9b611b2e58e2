"""All that The Princes of Florence says in words."""

from florentine.envs.princes.explanations import cost, explain
from florentine.envs.princes.narration import CAVEAT, HAS_SECRETS, narrate, opening
from florentine.envs.princes.refusals import why_illegal
from florentine.envs.princes.result import final_scoring, score_sheet
from florentine.envs.princes.rulebook import GOAL, glossary, move_forms, rules_text
from florentine.envs.princes.view import preview, question, summary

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
    "preview",
    "question",
    "rules_text",
    "score_sheet",
    "summary",
    "why_illegal",
]
