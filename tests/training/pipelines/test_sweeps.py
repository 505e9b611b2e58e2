"""The manual's sweep with Optuna, and its logging with MLflow."""

import re
from importlib.util import find_spec
from pathlib import Path

import pytest
from support import ROOT
from tiny_runs import logged_steps, saved_steps


# MLflow is not imported here, since the page turns its telemetry off first.
@pytest.mark.skipif(not (find_spec("optuna") and find_spec("mlflow")), reason="needs Optuna and MLflow")
def test_a_pruned_trial_is_saved_and_every_update_is_logged(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "docs"}
    for block in re.findall(r"^```python\n(.*?)^```", (ROOT / "docs/clusters.md").read_text("utf-8"), re.S | re.M):
        exec(block, names)
    pruned = [trial for trial in names["study"].trials if trial.state.name == "PRUNED"]
    assert any(trial.last_step < 8192 for trial in pruned)
    assert all(saved_steps(Path(f"runs/sweep/{trial.number}"))[-1] == trial.last_step for trial in pruned)
    mlflow = names["mlflow"]
    history = mlflow.MlflowClient().get_metric_history(mlflow.last_active_run().info.run_id, "train/entropy")
    assert [point.step for point in history] == logged_steps(Path("runs/best")) == [2048, 4096, 6144, 8192]
