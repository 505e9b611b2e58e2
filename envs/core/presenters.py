"""What a `State` needs from `envs/render/`, which builds on the core and so cannot be imported by it.

Each function is put here by the module that defines it, and importing `florentine.envs` imports those modules.
"""

from collections.abc import Callable

story: Callable[..., tuple[str, ...]]  # `tell(game, stretch, seat)` of render/story.py
svg: Callable[..., str]  # `svg(state, seat)` of render/pictures.py
