"""The games that the conformance suite covers: all that are installed, and the example."""

import sys
from contextlib import contextmanager

import gymnasium
import pettingzoo
import pytest
from support import ROOT

from florentine import envs
from florentine.envs.core import registry
from florentine.envs.core.encoders import packaged_encodings

EXAMPLE = ROOT / "examples/goofspiel"
sys.path.append(str(EXAMPLE))
import goofspiel  # noqa: E402

RULES = {f"{name}-v{version}": registry.find_rules(name, version) for name, version in registry.INSTALLED}
RULES[goofspiel.RULES.full_name] = goofspiel.RULES
TABLES = [(name, players) for name, rules in RULES.items() for players in rules.player_counts]
VIEWS = {
    name: [{"encoder": encoder, "history": history} for encoder in packaged_encodings(rules) for history in (0, 12)]
    for name, rules in RULES.items()
}


def _label(value):
    return "+".join(map(str, value.values())) if isinstance(value, dict) else None


all_games = pytest.mark.parametrize("name", RULES)
all_tables = pytest.mark.parametrize(("name", "players"), TABLES)
all_views = pytest.mark.parametrize(
    ("name", "view"), [(name, view) for name in RULES for view in VIEWS[name]], ids=_label
)
all_tables_and_views = pytest.mark.parametrize(
    ("name", "players", "view"), [(*table, view) for table in TABLES for view in VIEWS[table[0]]], ids=_label
)


@contextmanager
def registered(rules):
    """Other tests must not find it."""
    envs.register(rules)
    yield rules
    if (rules.name, rules.version) not in registry.INSTALLED:
        del registry.REGISTERED[rules.name, rules.version], gymnasium.registry[gym_id(rules)]
        getattr(pettingzoo, "aec_registry", {}).pop(f"florentine/{rules.full_name}", None)


def gym_id(rules):
    return f"florentine/{rules.name.title()}-v{rules.version}"


@pytest.fixture(autouse=True, scope="module")
def example_game():
    with registered(goofspiel.RULES) as rules:
        yield rules
