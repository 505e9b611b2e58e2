"""The RLlib recipe on a real Ray cluster of two nodes, on 127.0.0.1."""

import os
import secrets
import signal
from typing import NamedTuple

import pytest
from pipelines.recipes import run_recipe, watch

ray = pytest.importorskip("ray")

from pipelines.rllib_batches import check_rewards, watch_learner  # noqa: E402
from ray.cluster_utils import Cluster  # noqa: E402
from ray.rllib.algorithms.ppo import PPO  # noqa: E402

from florentine.training.adapters.ray import loopback_only  # noqa: E402


class Runner(NamedTuple):
    node: str
    pid: int
    steps: int  # in its latest games
    actor: object


@pytest.fixture
def cluster(monkeypatch, tmp_path):
    """Two nodes with room for a runner each. Their compile cache is `tmp_path / "cache"`, and starts empty."""
    monkeypatch.setenv("RAY_AUTH_TOKEN", secrets.token_hex(32))
    with loopback_only():
        nodes = Cluster()
        try:
            cold = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
            for _ in range(2):
                nodes.add_node(num_cpus=1, include_dashboard=False, env_vars=cold)
            yield nodes
        finally:
            nodes.shutdown()


def healthy_runners(algorithm):
    def describe(runner):
        steps = sum(len(env.unwrapped.env.game_state.moves) for env in runner.env.envs)
        context = ray.get_runtime_context()
        return context.get_node_id(), os.getpid(), steps, context.current_actor

    return [Runner(*found) for found in algorithm.env_runner_group.foreach_env_runner(describe, local_env_runner=False)]


def test_both_nodes_sample_from_a_cold_start_and_training_outlives_a_runner(cluster, monkeypatch, tmp_path):
    def before_iteration(algorithm):
        if len(seen) == 2:  # an iteration has run without the runner; wait for its restart
            ray.get(seen[1][-1].actor.ping.options(max_task_retries=-1).remote(), timeout=600)
        assert {node["NodeManagerAddress"] for node in ray.nodes()} == {"127.0.0.1"}
        runners = healthy_runners(algorithm)
        if len(seen) == 1:
            os.kill(runners[-1].pid, signal.SIGKILL)
        return runners

    batches = watch_learner(monkeypatch, tmp_path)
    seen = watch(monkeypatch, PPO, "train", before_iteration)
    run_recipe("rllib", "medici", 4 * 2048, "--address", cluster.address, "--runners", 2)
    cold, killed, last = seen[0], seen[1], seen[-1]
    nodes = {node.node_id for node in cluster.list_all_nodes()}
    assert list((tmp_path / "cache").rglob("medici-*.kernel"))
    assert [runner.pid for runner in cold] == [runner.pid for runner in killed]
    for runners in (killed, last):
        assert {runner.node for runner in runners if runner.steps} == nodes
    assert len(nodes) == 2
    assert last[0].pid == killed[0].pid and last[1].pid != killed[1].pid
    assert len(batches) == len(seen) >= 4
    check_rewards("medici", batches)
