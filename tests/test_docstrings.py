"""Every public name explains itself in `help()`."""

import functools
import importlib
import inspect
import re

import pytest

WHOLE_MODULES = [
    *("envs", "envs.toolkit", "envs.medici_v0", "envs.princes_v0", "envs.florence_v0", "baselines", "training"),
    *(f"training.adapters.{name}" for name in ("agilerl", "open_spiel", "ray", "rllib", "tianshou", "torchrl")),
]
SOME_NAMES = {
    "envs.aec": ["GameEnv"],
    "baselines.gym.single_seat": ["SingleSeatEnv"],
    "baselines.gym.vector": ["SingleSeatVectorEnv"],
    "baselines.networks.network": ["NetworkBot"],
    "baselines.arena.reports": ["write_csv", "write_plot"],
    "training.exploit": ["exploit"],
    "training.export": ["export"],
    "training.ppo.minibatch": ["Minibatch"],
    "training.ppo.rollout": ["Rollout"],
}
UNEXPLAINED = {"self", "cls"}
LONGEST_ANNOTATION = 60


def described(docstring):
    """The names under `Args:` and `Attributes:`. One entry may stand for several."""
    sections = re.findall(r"^(?:Args|Attributes):\n((?: .*\n?)+)", docstring, re.MULTILINE)
    entries = re.findall(r"^    ([\w*, ]+): \S", "".join(sections), re.MULTILINE)
    return {name.strip(" *") for entry in entries for name in entry.split(",")}


def is_ours(thing):
    return getattr(thing, "__module__", "").startswith("florentine.")


def faults(label, thing):
    docstring = inspect.getdoc(thing) or ""
    if not docstring or docstring.startswith(f"{label}("):  # as Python writes one for a dataclass or a named tuple
        yield f"{label} has no docstring"
    if ":meta private:" in docstring or not callable(thing):
        return
    if not inspect.isclass(thing):
        yield from faults_of_call(label, thing, docstring)
        return
    if is_ours(thing.__init__) or issubclass(thing, tuple):
        yield from faults_of_call(label, thing, docstring)
    for name in dir(thing):
        if not name.startswith("_") and is_ours(next(each for each in thing.__mro__ if name in vars(each))):
            member = getattr(thing, name)
            if inspect.isroutine(member) or isinstance(member, property | functools.cached_property):
                yield from faults(f"{label}.{name}", member)


def faults_of_call(label, thing, docstring):
    signature = inspect.signature(thing)
    names, explained = signature.parameters.keys() - UNEXPLAINED, described(docstring)
    if missing := names - explained:
        yield f"{label} does not explain {sorted(missing)}"
    for name, parameter in signature.parameters.items():
        if len(inspect.formatannotation(parameter.annotation)) > LONGEST_ANNOTATION or "florentine." in str(parameter):
            yield f"{label} spells out the type of {name}; use `from __future__ import annotations`, or an alias"
    if not inspect.isclass(thing):
        if unknown := explained - names:
            yield f"{label} explains {sorted(unknown)}, which it does not take"
        returns = signature.return_annotation not in (None, "None", "NoReturn", "Iterator[None]")
        if returns and not re.search(r"\AReturn |^(Returns|Yields):$", docstring, re.MULTILINE):
            yield f"{label} does not say what it returns"


@pytest.mark.parametrize("path", [*WHOLE_MODULES, *SOME_NAMES])
def test_each_public_name_explains_its_parameters_and_its_result(path):
    is_adapter = "adapters" in path  # most of their libraries have a venv of their own
    module = (pytest.importorskip if is_adapter else importlib.import_module)(f"florentine.{path}")
    exports = {name: getattr(module, name) for name in SOME_NAMES.get(path) or module.__all__}
    found = [fault for name, thing in exports.items() if is_ours(thing) for fault in faults(name, thing)]
    assert not found, "\n".join(found)


def test_the_check_finds_a_parameter_and_a_result_that_are_left_out():
    def bid(florins: int, seat: int) -> bool:
        """Make a bid.

        Args:
            florins: How many.
        """

    assert list(faults("bid", bid)) == ["bid does not explain ['seat']", "bid does not say what it returns"]
