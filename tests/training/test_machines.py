"""One run on two machines, which are network namespaces with a cable between them and nothing else."""

import json
import shutil
import subprocess
import sys

import pytest
from tiny_runs import TINY_FLAGS, logged_steps, saved_steps, tiny

from florentine import training

pytest.importorskip("torch")

NEW_MACHINE = ["unshare", "--map-root-user", "--net", "--mount", "--uts"]
CABLE = "ip link add eth7 type veth peer name eth8"
# Each runs its arguments in its own folder. As on Debian, each finds its own name at 127.0.1.1.
TWO_MACHINES = f"""
set -e
mkfifo made wired
boot='hostname node$0; mount --bind hosts$0 /etc/hosts; cd $0; ip link set lo up
ip address add 10.0.0.$(($0 + 1))/24 dev eth$(($0 + 7)); ip link set eth$(($0 + 7)) up
"$1" -m torch.distributed.run --nnodes 2 --node-rank $0 --master-addr node0 "${{@:2}}" >../out$0 2>../errors$0'
unshare --net --mount --uts bash -ec "echo >made; read <wired; $boot" 1 "$@" &
read <made
{CABLE} netns $!
echo >wired
bash -ec "$boot" 0 "$@" || true
wait
"""
HOSTS = ["127.0.0.1 localhost\n127.0.1.1 node0\n", "127.0.0.1 localhost\n127.0.1.1 node1\n10.0.0.1 node0\n"]

# A whole run, and then one in which the cable is pulled.
SCRIPT = """
import subprocess, sys
from florentine import envs, training
from florentine.scripts.main import main
from florentine.training.runs import machines

machines.PROBE_SECONDS, machines.PROBES = 1, 3
assert main(sys.argv[1:]) == 0

def pull_the_cable(metrics):
    if metrics["steps"] == 1280:
        subprocess.run("ip link set eth7 down".split(), check=True)

try:
    training.resume("runs/medici", steps=10**6, callbacks=[pull_the_cable])
except envs.FlorentineError as error:
    sys.exit(str(error))
"""


def test_two_machines_with_no_shared_files_train_one_run_and_both_end_when_they_are_parted(tmp_path):
    trial = [*NEW_MACHINE, "sh", "-c", f"{CABLE} && hostname node && mount --bind /etc/hosts /etc/hosts"]
    if not shutil.which("unshare") or subprocess.run(trial, capture_output=True).returncode:
        pytest.skip("cannot make network namespaces")
    training.train(tiny(steps=256), tmp_path / "0/rival")
    (tmp_path / "1").mkdir()
    for name, text in {"hosts0": HOSTS[0], "hosts1": HOSTS[1], "script.py": SCRIPT}.items():
        (tmp_path / name).write_text(text)
    flags = *TINY_FLAGS, "--steps", "1024", "--against", "rival", "--past", "1", "--start-from", "rival", "--json"
    command = sys.executable, tmp_path / "script.py", "train", "medici", *flags
    ends_its_processes = "--pid", "--fork", "--kill-child", "--mount-proc"
    words = *NEW_MACHINE, *ends_its_processes, "bash", "-c", TWO_MACHINES, "bash", *command
    subprocess.run(words, cwd=tmp_path, timeout=300)
    errors = [(tmp_path / f"errors{rank}").read_text() for rank in (0, 1)]
    assert all("another machine cannot be reached" in each for each in errors), errors
    out = [line for line in (tmp_path / "out0").read_text().splitlines() if not line.startswith("[Gloo]")]
    assert json.loads("".join(out))["steps"] == 1024
    run = tmp_path / "0/runs/medici"
    assert (saved_steps(run), logged_steps(run)[-1], list((tmp_path / "1").iterdir())) == ([512, 1024, 1280], 1280, [])
