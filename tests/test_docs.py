import importlib
import re
import shlex

import pytest
from support import ROOT

from florentine import envs
from florentine.scripts.main import build_parser

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def headings(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)
    return re.findall(r"^(#+) (.*)", prose, re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_the_python_on_a_page_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "docs"}
    for block in blocks(page, "python"):
        exec(compile(block, page.name, "exec"), names)


@every_page
def test_the_commands_on_a_page_parse(page):
    text = page.read_text("utf-8").replace("\\\n", " ").replace("$seed", "0")
    for command in re.findall(r"^ *florentine ([a-z]+ [^\n|>]*)", text, re.MULTILINE):
        words = shlex.split(command, comments=True)
        assert build_parser(words[0]).parse_args(words).command == words[0]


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
    text = (ROOT / "docs/training.md").read_text("utf-8")
    assert [column for column in columns if f"`{column}`" not in text] == []


def test_the_exports_page_lists_just_what_each_package_exports():
    text = (ROOT / "docs/exports.md").read_text("utf-8")
    listed, package = {}, None
    for named, exports in re.findall(r"^\| (?:`(\S+)` )?\| (`.*?) \|", text, re.MULTILINE):
        package = named or package
        listed.setdefault(package, set()).update(re.findall(r"`(\w+)`", exports))
    packages = [f"florentine.{name}" for name in ("envs", "baselines", "training")]
    assert listed == {name: set(importlib.import_module(name).__all__) for name in packages}


def test_the_tables_of_results_are_those_of_the_stored_files(florentine, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert florentine("results", "docs/results.md", "README.md", "--check")[0] == 0
