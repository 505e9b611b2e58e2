"""The device that a run trains on, and the precision of its matrix products."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from florentine.envs import FlorentineError
from florentine.envs.core.checks import quote
from florentine.training.settings import Settings


def check_device(name: str) -> torch.device:
    try:
        device = torch.device(name.strip().lower())
        torch.zeros(1, device=device).cpu()
    except Exception as error:  # each backend has its own kind
        usable = ["cpu", *(["cuda"] * torch.cuda.is_available()), *(["mps"] * torch.backends.mps.is_available())]
        cause = str(error).partition("\n")[0][:100]
        raise FlorentineError(
            f"cannot use the device {quote(name)} ({cause}); choose from {', '.join(usable)}"
        ) from None
    return device


def choose_precision(settings: Settings, device: torch.device) -> torch.dtype:
    """Only `mlp` has layers wide enough to gain from bfloat16."""
    if settings.precision != "auto":
        return getattr(torch, settings.precision)
    return torch.bfloat16 if settings.network == "mlp" and _has_bfloat16(device) else torch.float32


@contextmanager
def flushed_denormals() -> Iterator[None]:
    """An optimiser's averages for an idle unit decay into denormal numbers, on which a CPU is very slow."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


def _has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        with torch.cuda.device(device):  # torch asks about the current GPU
            return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
