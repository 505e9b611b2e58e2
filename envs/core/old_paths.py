"""The paths that modules had in earlier releases, which still import."""

import importlib
import sys
from collections.abc import Sequence
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

# For each old module, the ones that now hold its names.
MOVED = {
    "envs.animation": ["envs.render.gif"],
    "envs.datasets": ["envs.records.datasets"],
    "envs.drawing": ["envs.render.canvas"],
    "envs.pictures": ["envs.render.pictures"],
    "envs.record_files": ["envs.records.reading"],
    "envs.record_lines": ["envs.records.writing"],
    "envs.records": ["envs.records.replaying"],
    "envs.referee": ["envs.core.episodes"],
    "envs.registries": ["envs.games"],
    "envs.screen": ["envs.render.screen"],
    "envs.story": ["envs.render.story"],
    "baselines.arena": ["baselines.arena.seating"],
    "baselines.bench": ["scripts.benchmark"],
    "baselines.bots": ["baselines.bots.base"],
    "baselines.console": ["scripts.playing.terminal"],
    "baselines.evaluation": ["baselines.arena.evaluation"],
    "baselines.heuristic": ["baselines.heuristics.script"],
    "baselines.intervals": ["baselines.arena.intervals"],
    "baselines.keyboard": ["scripts.playing.keyboard"],
    "baselines.matches": ["baselines.arena.matches"],
    "baselines.network": ["baselines.networks.network", "baselines.networks.numpy_network"],
    "baselines.playouts": ["baselines.heuristics.script"],
    "baselines.ratings": ["baselines.arena.ratings"],
    "baselines.recording": ["baselines.arena.recording"],
    "baselines.registry": ["baselines.bots.registry", "baselines.bots.packaged"],
    "baselines.reports": ["baselines.arena.reports"],
    "baselines.review": ["scripts.playing.review"],
    "baselines.rivals": ["baselines.gym.rivals"],
    "baselines.search": ["baselines.bots.search"],
    "baselines.single_seat": ["baselines.gym.single_seat"],
    "baselines.table": ["scripts.playing.live_game"],
    "baselines.tournaments": ["baselines.arena.tournaments"],
    "baselines.tuning": ["baselines.heuristics.tuning"],
    "baselines.vector": ["baselines.gym.vector"],
    "baselines.weights": ["baselines.networks.weights"],
    "training.advantages": ["training.ppo.advantages"],
    "training.bench": ["scripts.benchmark.training", "training.sb3.stock"],
    "training.folder": ["training.runs.folder"],
    "training.logs": ["training.runs.logs"],
    "training.masked": ["training.ppo.distribution"],
    "training.network": ["training.networks.mlp", "training.networks.layers", "training.networks.tables"],
    "training.ppo": ["training.ppo.algorithm", "training.ppo.devices"],
    "training.rollout": ["training.ppo.rollout"],
    "training.runs": ["training.runs.launch"],
    "training.tables": ["training.ppo.tables"],
    "training.trainer": ["training.runs.trainer"],
}
RENAMED = {
    "Console": "Terminal",
    "Field": "Entrants",
    "GuestBot": "UserBot",
    "Habits": "SearchSettings",
    "Referee": "Episode",
    "Table": "LiveGame",
}
PREFIX = "florentine."


def keep_old_names(module: str) -> None:
    """Let a module answer for what it held in an earlier release: its old submodules, and the names that moved."""
    vars(sys.modules[module])["__getattr__"] = partial(old_name, module)


def old_name(module: str, name: str) -> Any:
    """What `module.name` was in an earlier release."""
    old, path = module.removeprefix(PREFIX), getattr(sys.modules[module].__spec__, "submodule_search_locations", None)
    if f"{old}.{name}" in MOVED:
        return importlib.import_module(f"{module}.{name}")
    # `from package import submodule` asks here first, and must not import the package's other modules.
    is_submodule = path and PathFinder.find_spec(name, path)
    if not name.startswith("__") and not is_submodule:
        for new in MOVED.get(old, []):
            names = vars(importlib.import_module(PREFIX + new))
            for present in (name, RENAMED.get(name)):
                if present in names:
                    return names[present]
    raise AttributeError(f"module {module!r} has no attribute {name!r}")


class _OldPathFinder:
    """It is asked first, since a checkout may keep an old folder for the sake of its bytecode."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        homes = MOVED.get(name.removeprefix(PREFIX)) if name.startswith(PREFIX) else None
        is_gone = homes and not (PREFIX + homes[0]).startswith(f"{name}.")  # and has not become a package
        return ModuleSpec(name, self) if is_gone else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        module.__doc__ = f"Moved to {', '.join(PREFIX + new for new in MOVED[module.__name__.removeprefix(PREFIX)])}."
        keep_old_names(module.__name__)


sys.meta_path.insert(0, _OldPathFinder())
