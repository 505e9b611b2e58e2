"""Encoders: the ways in which what a seat knows becomes an observation."""

from __future__ import annotations

import pickle
import pkgutil
import secrets
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from florentine.envs.core.layout import Column, Field, Layout, table
from florentine.envs.core.rules import Encoding, Rules
from florentine.envs.engine.jit import Array
from florentine.envs.util.checks import check_integer, check_name, quote, tidy
from florentine.envs.util.errors import FlorentineError
from florentine.envs.util.portable import pack

PACKAGED = ("features", "raw")
MOST_SIZE = 10_000_000
MOST_HISTORY = 1024


class Encoder:
    """Your own observation, as a function of a packaged one. It gets only what the seat may know, so it leaks nothing.

    Pass it as `encoder=` wherever a game is loaded, or as `--encoder module:attribute`. Weights store only its name,
    and loading them never imports code, so they play only in a game that you load with the same encoder.

    Args:
        name: A short name, which is also that of the observation's one field.
        size: The numbers in one encoded observation.
        encode: Takes a stack of observations, `[n, size of base]`, and returns an array or a tensor `[n, size]`. It
            does not get the `history` field, which is appended to its result.
        base: The encoder that it starts from, `features` or `raw`.
        low, high: The bounds of the observation space, each as one number or `size` of them.

    Raises:
        FlorentineError: An argument is of the wrong kind; or, at an observation, `encode` returns another shape.
    """

    def __init__(
        self,
        name: str,
        size: int,
        encode: Callable[[Array], Any],
        base: str = "features",
        low: ArrayLike = -np.inf,
        high: ArrayLike = np.inf,
    ) -> None:
        taken = (*PACKAGED, "history", "")
        if not isinstance(name, str) or not name.isprintable() or len(name) > 100 or tidy(name) in taken:
            raise FlorentineError(f"an encoder needs a short name of its own, not {quote(name)}")
        if not callable(encode):
            raise FlorentineError(f"encode must be a function of a stack of observations, not {quote(encode)}")
        self.name, self.encode = name, encode
        self.size = check_integer("an encoder's size", size, 1, MOST_SIZE)
        self.base = check_name("base encoder", base, PACKAGED)
        try:
            self.low, self.high = (np.broadcast_to(np.array(bound, np.float32), self.size) for bound in (low, high))
        except (TypeError, ValueError):
            raise FlorentineError(f"low and high must each be one number or {self.size} of them") from None
        if not (self.low <= self.high).all():
            raise FlorentineError("low must be no more than high")
        self._token = secrets.token_hex()  # an unpickled function may be a copy, and so not equal to its original

    def apply(self, seen: Array, history: int, out: Array) -> None:
        """Encode observations of the base into `out`. The history that ends them is passed on as it is.

        :meta private:
        """
        end = seen.shape[1] - 2 * history
        observations, out[:, self.size :] = np.ascontiguousarray(seen[:, :end]), seen[:, end:]
        encoded = self.encode(observations)
        numbers = np.asarray(encoded.detach().cpu() if hasattr(encoded, "detach") else encoded)
        if numbers.shape != (len(out), self.size) or numbers.dtype.kind not in "biuf":
            raise FlorentineError(
                f"the encoder {self.name!r} must turn observations of shape {observations.shape} into numbers of "
                f"shape {(len(out), self.size)}, not {numbers.dtype} of shape {numbers.shape}"
            )
        out[:, : self.size] = numbers

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Encoder) or self._description() != other._description():
            return False
        return self._token == other._token or self.encode == other.encode

    def __hash__(self) -> int:
        return hash(self._description())

    def _description(self) -> tuple[str, int, str]:
        return self.name, self.size, self.base

    def __getstate__(self) -> bytes:
        return pack(vars(self))  # so that a lambda reaches a worker

    def __setstate__(self, saved: bytes) -> None:
        vars(self).update(pickle.loads(saved))

    def __repr__(self) -> str:
        return f"<Encoder {self.name!r}, {self.size} numbers from {self.base}>"


def find_encoder(text: str | Encoder) -> str | Encoder:
    """The encoder that a user names on the command line. It imports code, so never pass it a name from a file."""
    if isinstance(text, Encoder):
        return text
    if not isinstance(text, str) or ":" not in text:
        return check_name("encoder", text, [*PACKAGED, "module:attribute"])
    try:
        found = pkgutil.resolve_name(text.strip())
    except Exception as error:
        raise FlorentineError(f"cannot import the encoder {quote(text)}: {type(error).__name__}: {error}") from error
    if not isinstance(found, Encoder):
        raise FlorentineError(f"{quote(text)} must be an envs.Encoder, not {quote(found)}")
    return found


@cache
def packaged_encodings(rules: Rules) -> dict[str, Encoding]:
    features = Encoding(rules.observation, rules.observe, rules.links)
    return {"features": features} if rules.raw is None else {"features": features, "raw": rules.raw}


def base_encoding(rules: Rules, encoder: str | Encoder) -> tuple[str, Encoding]:
    """The name and the compiled form of a packaged encoder, or of the one that a user's starts from."""
    if not isinstance(encoder, str | Encoder) or (isinstance(encoder, str) and ":" in encoder):
        raise FlorentineError(f"encoder must be 'features', 'raw' or an envs.Encoder itself, not {quote(encoder)}")
    encodings = packaged_encodings(rules)
    name = check_name(f"{rules.name} encoder", encoder if isinstance(encoder, str) else encoder.base, encodings)
    return name, encodings[name]


def whole_layout(rules: Rules, encoder: str | Encoder, history: int) -> Layout:
    if isinstance(encoder, Encoder):
        doc = f"worked out from `{encoder.base}`"
        layout = Layout(Field(encoder.name, (encoder.size,), doc, encoder.low, encoder.high))
    else:
        layout = packaged_encodings(rules)[encoder].layout
    if not history:
        return layout
    if "history" in layout.fields:
        raise FlorentineError(f"the observation of {rules.name} has a field named history already")
    mover = Column("mover", "from 1, which is the observer, clockwise", high=rules.player_counts[-1])
    action = Column("action", "its id plus 1; secret choices follow the actions", high=len(rules.history_names))
    doc = "the last moves as the observer saw them, newest first; 0 before the start of the game"
    return Layout(*layout.fields.values(), table("history", history, doc, mover, action))
