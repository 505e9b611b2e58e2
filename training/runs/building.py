"""Making a worker's algorithm, with the weights of the run's start or of its last checkpoint."""

import pkgutil
from typing import Any

from florentine.envs import FlorentineError
from florentine.envs.util.checks import quote
from florentine.training.networks.building import check_modes_agree, network_for
from florentine.training.networks.files import load_into
from florentine.training.networks.outputs import memory_size
from florentine.training.ppo import workers
from florentine.training.ppo.algorithm import PPO
from florentine.training.ppo.devices import check_device
from florentine.training.ppo.imitation import imitating
from florentine.training.runs.checkpoints import restore
from florentine.training.runs.job import Job
from florentine.training.settings import NETWORKS, Settings, name_of


def make_algorithm(job: Job) -> PPO:
    """It is the same in every worker."""
    game, settings, device = job.game, job.settings, check_device(job.settings.device)
    network = network_for(settings, game)
    if settings.network not in NETWORKS:
        check_modes_agree(network, game, name_of(settings.network))
    if memory_size(network) and settings.quirks:
        raise FlorentineError("quirks need a network without a memory")
    if memory_size(network) and settings.sample_share < 1:
        raise FlorentineError("a network with a memory learns from whole sequences, so its sample_share must be 1")
    if job.start and job.state is None:
        with job.start.on_disk() as path:
            load_into(network, path, game)
    workers.share_module(network)  # before `setup`, which may copy it
    algorithm = _algorithm_class(settings)(game, settings, network, device)
    workers.share_module(algorithm)
    if job.state is not None:
        try:
            restore(algorithm, job.state)
        except Exception as error:  # torch raises errors of many kinds
            fault = " ".join(str(error).split())
            raise FlorentineError(
                f"the checkpoint of step {job.steps:,} does not fit the run's network, algorithm and optimiser: {fault}"
            ) from None
    return algorithm


def _algorithm_class(settings: Settings) -> type[PPO]:
    name = name_of(settings.algorithm)
    kind: Any = PPO if settings.algorithm == "ppo" else settings.algorithm
    try:
        kind = pkgutil.resolve_name(kind) if isinstance(kind, str) else kind
    except Exception as error:
        raise FlorentineError(f"cannot import the algorithm {name}: {type(error).__name__}: {error}") from error
    if not isinstance(kind, type) or not issubclass(kind, PPO):
        raise FlorentineError(f"the algorithm {name} must be a subclass of training.PPO, not {quote(kind)}")
    if kind.__init__ is not PPO.__init__:
        raise FlorentineError(f"{kind.__name__}.__init__ is not a hook; put that code in setup")
    return imitating(kind) if settings.imitate else kind
