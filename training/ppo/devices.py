"""The device that a run trains on, and the precision of its matrix products."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor

from florentine.envs import FlorentineError
from florentine.envs.engine.jit import Array
from florentine.envs.util.checks import first_line, quote
from florentine.training.ppo import workers
from florentine.training.settings import Settings


def check_device(name: str) -> torch.device:
    """This worker's device. With plain `cuda`, the workers of a machine take its GPUs in turn."""
    try:
        device = torch.device(name.strip().lower())
        if device.type == "cuda" and device.index is None and workers.count() > 1 and torch.cuda.is_available():
            device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", workers.rank())) % torch.cuda.device_count())
        if device.type == "cuda" and device.index is not None:
            torch.cuda.set_device(device)  # or torch would open a context on GPU 0 as well
        torch.zeros(1, device=device).cpu()
    except Exception as error:  # each backend has its own kind
        found = {"cpu": True, "cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
        cause = first_line(error)[:100]
        message = f"cannot use the device {quote(name)} ({cause}); choose from {', '.join(filter(found.get, found))}"
        if "cuda" in name.lower() and torch.version.cuda is None and sys.platform != "darwin":
            message += (
                f". This torch, {torch.__version__}, is a CPU build, which is what pip installs on Windows; "
                "cuda needs torch's CUDA build, from https://pytorch.org/get-started/locally"
            )
        raise FlorentineError(message) from None
    return device


def as_column(rows: Tensor | Array, device: torch.device) -> Tensor:
    """A user's array on the device. Apple's GPUs have no float64, and no network here takes it."""
    tensor = torch.as_tensor(rows).detach()
    return (tensor.float() if tensor.dtype == torch.float64 else tensor).to(device)


def upload(arrays: Mapping[str, Array], device: torch.device) -> dict[str, Tensor]:
    """The arrays as tensors. The CPU shares their memory, and another device gets them in one copy."""
    if device.type == "cpu":
        return {name: torch.from_numpy(array) for name, array in arrays.items()}
    return upload_together(arrays, device)


def upload_together(arrays: Mapping[str, Array], device: torch.device) -> dict[str, Tensor]:
    names = sorted(arrays, key=lambda name: -arrays[name].itemsize)  # so that each is aligned
    packed = torch.from_numpy(np.concatenate([arrays[name].ravel().view(np.uint8) for name in names])).to(device)
    tensors = {}
    for name, part in zip(names, packed.split([arrays[name].nbytes for name in names]), strict=True):
        tensors[name] = part.view(torch.from_numpy(arrays[name]).dtype).view(arrays[name].shape)
    return tensors


@contextmanager
def plain_memory_errors() -> Iterator[None]:
    """torch reports a lack of memory as a `RuntimeError`, which would pass for a fault in the code."""
    try:
        yield
    except RuntimeError as error:
        if not any(words in str(error) for words in ("can't allocate memory", "not enough memory", "out of memory")):
            raise
        advice = "try fewer envs, a shorter rollout, a smaller minibatch or a smaller network"
        raise MemoryError(f"{str(error).splitlines()[0][:300]}; {advice}") from error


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
