import importlib.metadata
import json
import re
import shlex
import subprocess
import sys
import tomllib

import pytest
from support import ROOT

from florentine import envs
from florentine.scripts.main import build_parser

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
NOTEBOOK = ROOT / "docs/first_agent.ipynb"
SHORT_SUITE = """
format = 1
seed = 0

[games.medici-v0]
field = ["heuristic-v0"]
field_games = { 4 = 8 }
copy_games = 8
"""
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def headings(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)
    return re.findall(r"^(#+) (.*)", prose, re.MULTILINE)


# That of clusters.md needs other libraries, so `make pipelines` runs it.
PYTHON_PAGES = [page for page in PAGES if blocks(page, "python") and page.name != "clusters.md"]


@pytest.mark.parametrize("page", PYTHON_PAGES, ids=lambda page: page.name)
def test_the_python_on_a_page_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(ROOT / "examples")
    names = {"__name__": "docs"}
    for block in blocks(page, "python"):
        exec(compile(block, page.name, "exec"), names)


@every_page
def test_the_commands_on_a_page_parse(page):
    text = page.read_text("utf-8").replace("\\\n", " ").replace("$seed", "0")
    for command in re.findall(r"^ *florentine ([a-z]+ [^\n|>]*)", text, re.MULTILINE):
        words = shlex.split(command, comments=True)
        assert build_parser(words[0]).parse_args(words).command == words[0]


@pytest.mark.skipif(sys.platform != "linux", reason="Slurm runs on Linux")
@pytest.mark.parametrize(("status", "asked"), [(0, []), (1, []), (138, ["requeue 7"])])
def test_the_slurm_script_requeues_its_job_only_after_the_warning(status, asked):
    (script,) = blocks(ROOT / "docs/clusters.md", "bash")
    slurm = f'SLURM_JOB_ID=7; srun() {{ echo "$@"; return {status}; }}; scontrol() {{ echo "$@"; }}\n'
    done = subprocess.run(["bash", "-c", slurm + script], capture_output=True, text=True)
    command, *rest = done.stdout.splitlines()
    assert (done.returncode, rest) == (status, asked)
    assert build_parser("train").parse_args(command.split()[1:]).resume


@every_page
def test_the_links_on_a_page_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for _, text in headings(target)]


def test_the_games_pages_share_their_headings():
    first, *others = (
        [text for level, text in headings(ROOT / f"docs/{name}.md") if level == "##"] for name in envs.GAMES
    )
    assert all(other == first for other in others)


def test_every_logged_metric_is_explained():
    columns = pytest.importorskip("florentine.training.runs.logs").COLUMNS
    text = (ROOT / "docs/settings.md").read_text("utf-8")
    assert [column for column in columns if f"`{column}`" not in text] == []


def test_the_version_is_printed_and_cited(florentine):
    assert florentine("--version") == (0, f"florentine {importlib.metadata.version('florentine')}\n", "")
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert f"\nversion: {version}\n" in (ROOT / "CITATION.cff").read_text("utf-8")


def test_the_notebook_is_stored_without_outputs():
    assert not any(cell.get("outputs") for cell in json.loads(NOTEBOOK.read_text("utf-8"))["cells"])


def test_the_notebook_runs_and_shows_its_boards_curve_and_score(tmp_path):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    (tmp_path / "short.toml").write_text(SHORT_SUITE, "utf-8")
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    (parameters,) = (cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", []))
    parameters.source += "\nMINUTES, SUITE = 0.005, 'short.toml'"
    nbclient.execute(notebook, cwd=tmp_path)
    shown = [kind for cell in notebook.cells for output in cell.get("outputs", []) for kind in output.get("data", {})]
    assert [shown.count(kind) for kind in ("image/svg+xml", "image/png", "text/html")] == [3, 1, 1]


def test_the_tables_of_results_are_those_of_the_stored_files(florentine, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert florentine("results", "docs/results.md", "README.md", "--check")[0] == 0
