import json
import os
from pathlib import Path

import pytest

# The suite runs in several processes, which would each start a thread for every core.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("SDL_VIDEODRIVER", "dummy")  # the checkers try the human render mode
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # some tests import ONNX Runtime before florentine does


@pytest.fixture
def outside_records():
    """Reads a game's records from the folder FLORENTINE_RECORDS: games that other programs played."""

    def read(name):
        path = Path(os.environ.get("FLORENTINE_RECORDS", "absent"), f"{name}.jsonl")
        if not path.exists():
            pytest.skip("FLORENTINE_RECORDS names no folder with records of this game")
        return [json.loads(line) for line in path.read_text("utf-8").splitlines()]

    return read


@pytest.fixture
def florentine(capsys):
    """Runs the command in this process, and returns its exit status, output and errors."""
    from florentine.scripts.main import main

    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run
