"""Joining a Ray cluster, or starting one that keeps to this machine."""

import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import ray
from ray._private import ray_constants
from ray._private.node import Node
from ray._raylet import AuthenticationTokenLoader


@contextmanager
def loopback_only() -> Iterator[None]:
    """Ray nodes that start in this block listen on 127.0.0.1 and contact no other address."""
    # Without cluster mode, Ray does not find its own address by asking for a route to a public DNS server.
    with (
        _variable(ray_constants.ENABLE_RAY_CLUSTERS_ENV_VAR, "0"),
        _attribute(ray_constants, "ENABLE_RAY_CLUSTER", False),
        _variable("RAY_USAGE_STATS_ENABLED", "0"),
        # This server asks for cloud metadata, even with the dashboard and usage statistics off.
        _attribute(Node, "start_api_server", lambda *_, **__: None),
    ):
        yield


@contextmanager
def connect(address: str | None = None, runners: int = 0) -> Iterator[None]:
    """Join the cluster at `address`, or else start a node on this machine with room for `runners` env runners."""
    with ExitStack() as stack:
        if address is None or address.partition(":")[0] in ("127.0.0.1", "localhost"):
            stack.enter_context(loopback_only())
        if address is None:
            # Given a token, Ray saves none in the home folder.
            stack.enter_context(_variable("RAY_AUTH_TOKEN", secrets.token_hex(32)))
            AuthenticationTokenLoader.instance().reset_cache()  # of the token of an earlier node
        stack.callback(ray.shutdown)
        ray.init(address or "local", num_cpus=None if address else runners, include_dashboard=False)
        yield


@contextmanager
def _attribute(owner: Any, name: str, value: Any) -> Iterator[None]:
    with ExitStack() as stack:
        stack.callback(setattr, owner, name, getattr(owner, name))  # if Ray renames it, no node starts
        setattr(owner, name, value)
        yield


@contextmanager
def _variable(name: str, value: str) -> Iterator[None]:
    with ExitStack() as stack:
        if name in os.environ:
            stack.callback(os.environ.__setitem__, name, os.environ[name])
        else:
            stack.callback(os.environ.pop, name, None)
        os.environ[name] = value
        yield
