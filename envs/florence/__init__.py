"""Florence, by Dean Morris."""

from pathlib import Path

from florentine.envs.core.rules import Rules
from florentine.envs.florence import actions, components, deal, fields, legal, observation, raw, rules, scoring, state
from florentine.envs.florence.words import view

RULES = Rules(
    name="florence",
    title="Florence",
    version=0,
    folder=Path(__file__).parent,
    player_counts=state.PLAYER_COUNTS,
    options={"spy_needs_family": "a spy earns a scandal only where its owner has a figure"},
    state=state.STATE,
    components=state.COMPONENTS,
    actions=actions.ACTIONS,
    observation=fields.OBSERVATION,
    links=fields.LINKS,
    shuffle=deal.shuffle,
    start=rules.start,
    mark_legal=legal.mark_legal,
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
