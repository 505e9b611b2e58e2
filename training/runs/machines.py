"""How the machines of a run that torchrun started reach each other, and notice that one has gone."""

import ipaddress
import json
import os
import socket
from collections.abc import Sequence

import psutil
from torch import distributed

from florentine.envs import FlorentineError
from florentine.training.ppo.workers import LostWorkerError

CONNECTING_SECONDS = 60
# A machine has gone once it has missed so many probes in a row. It answers them even for a process that is paused.
PROBE_SECONDS, PROBES = 5, 8


def own_address(store: distributed.Store, rank: int, count: int) -> str:
    """This machine's address on the route between the first machine and the others.

    The first may know its own name only as 127.0.1.1, so all go by the address at which another has reached it.
    """
    port = int(os.environ["MASTER_PORT"])
    with socket.create_connection((os.environ["MASTER_ADDR"], port), CONNECTING_SECONDS) as connection:
        store.set(f"master/{rank}", connection.getpeername()[0])
    seen = [store.get(f"master/{other}").decode() for other in range(count)]
    master = next((address for address in seen if not ipaddress.ip_address(address).is_loopback), seen[0])
    family = socket.AF_INET6 if ":" in master else socket.AF_INET
    with socket.socket(family, socket.SOCK_DGRAM) as probe:
        probe.connect((master, port))  # which looks up the route, and sends nothing
        return str(probe.getsockname()[0])


def interface_of(address: str) -> str:
    for name, entries in psutil.net_if_addrs().items():
        if any(entry.address.partition("%")[0] == address for entry in entries):
            return str(name)
    raise FlorentineError(f"no network interface has the address {address}; name one in GLOO_SOCKET_IFNAME")


def connect_lifelines(store: distributed.Store, rank: int, count: int, address: str) -> list[socket.socket]:
    """Idle connections between worker 0 and each other, which the system probes. gloo probes none of its own."""
    if rank == 0:
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        with socket.create_server((address, 0), family=family, backlog=count) as server:
            server.settimeout(CONNECTING_SECONDS)
            store.set("lifeline", json.dumps(server.getsockname()[:2]))
            lifelines = [server.accept()[0] for _ in range(1, count)]
    else:
        host, port = json.loads(store.get("lifeline"))
        lifelines = [socket.create_connection((host, port), CONNECTING_SECONDS)]
    idle = getattr(socket, "TCP_KEEPIDLE", None) or socket.TCP_KEEPALIVE  # type: ignore[attr-defined]  # macOS's name
    for lifeline in lifelines:
        lifeline.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for option, value in {
            idle: PROBE_SECONDS,
            socket.TCP_KEEPINTVL: PROBE_SECONDS,
            socket.TCP_KEEPCNT: PROBES,
        }.items():
            lifeline.setsockopt(socket.IPPROTO_TCP, option, value)
    return lifelines


def check_lifelines(lifelines: Sequence[socket.socket]) -> None:
    for lifeline in lifelines:
        if lifeline.fileno() < 0 or lifeline.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
            lifeline.close()  # the error can be read only once, and a later run must fail too
            raise LostWorkerError("another machine cannot be reached")
