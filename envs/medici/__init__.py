"""Medici, by Reiner Knizia."""

from pathlib import Path

from florentine.envs.core.rules import Rules
from florentine.envs.medici import actions, components, deal, observation, raw, rules, scoring, state
from florentine.envs.medici.words import view

RULES = Rules(
    name="medici",
    title="Medici",
    version=0,
    folder=Path(__file__).parent,
    player_counts=state.PLAYER_COUNTS,
    options={},
    state=state.STATE,
    components=state.COMPONENTS,
    actions=actions.ACTIONS,
    observation=observation.OBSERVATION,
    links=(),
    shuffle=deal.shuffle,
    start=rules.start,
    mark_legal=rules.mark_legal,
    apply=rules.apply,
    standing=scoring.standing,
    observe=observation.observe,
    resample=deal.resample,
    read_components=components.read_components,
    read_deal=deal.read_deal,
    write_deal=deal.write_deal,
    view=view.view,
    raw=raw.RAW,
    story=f"{__name__}.words.story:WORDS",
    picture=f"{__name__}.picture.board",
)
