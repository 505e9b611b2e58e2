"""The manual's command for the head of a Ray cluster, on 127.0.0.1."""

import os
import secrets
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

pytest.importorskip("ray")


def test_the_head_starts_without_the_server_that_reports():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    variables = {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32), "PYTHONUNBUFFERED": "1"}
    variables["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # which keeps it to 127.0.0.1
    with tempfile.TemporaryDirectory() as folder:  # pytest's path is too long for Ray's sockets
        words = f"start --head --port {port} --num-cpus 0 --temp-dir {folder} --block".split()
        command = [sys.executable, "-m", "florentine.training.adapters.ray", *words]
        with subprocess.Popen(command, env=os.environ | variables, stdout=subprocess.PIPE, text=True) as head:
            try:
                assert any("This command will now block" in line for line in head.stdout)
                logs = {path.name for path in Path(folder, "session_latest", "logs").iterdir()}
            finally:
                head.terminate()
                head.communicate()
    assert {"gcs_server.out", "raylet.out"} <= logs
    assert not {"dashboard.log", "dashboard.err"} & logs
