"""Joining a Ray cluster, or starting one that keeps to this machine.

`python -m florentine.training.adapters.ray` is the command `ray`, with a head that reports to nobody.
"""

from __future__ import annotations

import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from unittest import mock

import ray
from ray._private import ray_constants
from ray._private.node import Node
from ray._raylet import AuthenticationTokenLoader

from florentine.envs.util.child_processes import environment

__all__ = ["connect", "loopback_only"]


@contextmanager
def _without_reports() -> Iterator[None]:
    with (
        environment({"RAY_USAGE_STATS_ENABLED": "0"}),
        # This server asks for cloud metadata and reports to Ray, even with the dashboard and usage statistics off.
        mock.patch.object(Node, "start_api_server", lambda *_, **__: None),
    ):
        yield


@contextmanager
def loopback_only() -> Iterator[None]:
    """Keep the Ray nodes that start in this `with` block to 127.0.0.1.

    They contact no other address. Without it, Ray 2.61's head asks the cloud metadata addresses which cloud it is on,
    even with the dashboard and usage statistics off.
    """
    # Without cluster mode, Ray does not find its own address by asking for a route to a public DNS server.
    with (
        environment({ray_constants.ENABLE_RAY_CLUSTERS_ENV_VAR: "0"}),
        mock.patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False),  # if Ray renames either, no node starts
        _without_reports(),
    ):
        yield


@contextmanager
def connect(address: str | None = None, runners: int = 0) -> Iterator[None]:
    """Join a Ray cluster for a `with` block, or start a node that keeps to this machine. Ray shuts down after it.

    Args:
        address: The `HOST:PORT` of a cluster's head. None starts a node on 127.0.0.1, with a token of its own.
        runners: How many env runners that node has room for.
    """
    with ExitStack() as stack:
        if address is None or address.partition(":")[0] in ("127.0.0.1", "localhost"):
            stack.enter_context(loopback_only())
        if address is None:
            # Given a token, Ray saves none in the home folder.
            stack.enter_context(environment({"RAY_AUTH_TOKEN": secrets.token_hex(32)}))
            AuthenticationTokenLoader.instance().reset_cache()  # of the token of an earlier node
        stack.callback(ray.shutdown)
        ray.init(address or "local", num_cpus=None if address else runners, include_dashboard=False)
        yield


if __name__ == "__main__":
    from ray.scripts.scripts import main

    with _without_reports():
        main()
