"""The games' ids in Gymnasium's and PettingZoo's registries."""

import gymnasium
import pettingzoo

from florentine.envs.games import MODULES


def register_games() -> None:
    for name, versions in MODULES.items():
        for version in range(len(versions)):
            gymnasium.register(
                f"florentine/{name.title()}-v{version}",
                entry_point="florentine.baselines.single_seat:SingleSeatEnv",
                vector_entry_point="florentine.baselines.vector:SingleSeatVectorEnv",
                kwargs={"game": name, "version": version},
            )
            if hasattr(pettingzoo, "register"):  # before 1.27 there is no registry
                entry_point = f"florentine.envs.{name}_v{version}:env"
                pettingzoo.register("aec", f"florentine/{name}-v{version}", entry_point=entry_point)
