"""Finding rules by name, and sending them to another process."""

import io
import pickle
import pkgutil
import re
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from florentine.envs.engine.jit import inlined, jit
from florentine.envs.util.checks import check_integer, check_name, quote, tidy
from florentine.envs.util.errors import FlorentineError
from florentine.envs.util.portable import Packer

if TYPE_CHECKING:
    from florentine.envs.core.rules import Rules

MOST_VERSION = 9999

# Both are keyed by name and version. Installed rules are imported, from "module:attribute", when first asked for.
INSTALLED: dict[tuple[str, int], str] = {}
REGISTERED: "dict[tuple[str, int], Rules]" = {}
_by_token: "WeakValueDictionary[str, Rules]" = WeakValueDictionary()


def game_names() -> tuple[str, ...]:
    """Return the names that `load` knows: the packaged games, and then those of other packages."""
    return tuple(dict.fromkeys(name for name, _ in [*INSTALLED, *REGISTERED]))


def split_name(name: str) -> tuple[str, int | None]:
    """`medici-v1` as a name and a version."""
    found = re.fullmatch(r"(.+)[-_]v([0-9]{1,4})", tidy(name))
    return (found[1], int(found[2])) if found else (name, None)


def find_rules(name: str, version: int = 0) -> "Rules":
    """The rules of `medici`, or of `medici-v1`. Every name of a game is read here."""
    bare, named = split_name(name) if isinstance(name, str) else (name, None)
    bare = check_name("game", bare, game_names())
    versions = sorted({number for game, number in [*INSTALLED, *REGISTERED] if game == bare})
    if named is not None and version not in (0, named):
        raise FlorentineError(f"{quote(name)} cannot be version {quote(version)} as well")
    version = check_integer(f"version of {bare}", version if named is None else named, versions[0], versions[-1])
    if version not in versions:
        raise FlorentineError(f"version of {bare} must be one of {versions}, not {version}")
    if (bare, version) not in REGISTERED:
        REGISTERED[bare, version] = _import_rules(bare, version)
    return REGISTERED[bare, version]


def _import_rules(name: str, version: int) -> "Rules":
    source = INSTALLED[name, version]
    try:
        rules = pkgutil.resolve_name(source)
    except (ImportError, AttributeError, ValueError) as error:
        raise FlorentineError(f"the rules of {name}-v{version} cannot be imported from {source}: {error}") from error
    if getattr(rules, "full_name", None) != f"{name}-v{version}":
        raise FlorentineError(f"{source} is installed as {name}-v{version}, but it is {quote(rules)}")
    return rules


def reduce_rules(rules: "Rules") -> tuple[Any, ...]:
    """Installed rules are pickled by name. Others go whole, with a token, so that a process holds one copy of them."""
    key = rules.name, rules.version
    is_registered = REGISTERED.get(key) is rules
    if is_registered and key in INSTALLED:
        return find_rules, key
    _by_token[rules.token] = rules
    file = io.BytesIO()
    pickler = Packer(file)
    pickler.dump(vars(rules))
    pickler.dump(pickler.copied)  # Numba must be told of each copy
    return _restore_rules, (type(rules), rules.token, file.getvalue(), is_registered)


def _restore_rules(kind: "type[Rules]", token: str, pickled: bytes, is_registered: bool) -> "Rules":
    if (rules := _by_token.get(token)) is None:
        rules, unpickler = kind.__new__(kind), pickle.Unpickler(io.BytesIO(pickled))
        vars(rules).update(unpickler.load())
        for function in unpickler.load():
            (inlined if getattr(function, "is_inlined", False) else jit)(function)
        _by_token[token] = rules
    if is_registered and (rules.name, rules.version) not in INSTALLED:
        REGISTERED.setdefault((rules.name, rules.version), rules)  # records and weights name their game
    return rules
