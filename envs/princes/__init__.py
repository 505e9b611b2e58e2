"""The Princes of Florence, by Wolfgang Kramer and Richard Ulrich."""

from pathlib import Path

from florentine.envs.core.rules import Rules
from florentine.envs.princes import actions, components, deal, fields, observation, raw, rules, scoring, state
from florentine.envs.princes.words import view

RULES = Rules(
    name="princes",
    title="The Princes of Florence",
    version=0,
    folder=Path(__file__).parent,
    player_counts=state.PLAYER_COUNTS,
    options={
        "open_money": "every observation shows everyone's florins",
        "any_landscape_repeats": "a second landscape of any type earns 3 PP, not only one of the same type",
    },
    state=state.STATE,
    components=state.COMPONENTS,
    actions=actions.ACTIONS,
    observation=fields.OBSERVATION,
    links=fields.LINKS,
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
    secret_actions=actions.SECRET_ACTIONS,
    seen_as=rules.seen_as,
    story=f"{__name__}.words.story:WORDS",
    picture=f"{__name__}.picture.board",
)
