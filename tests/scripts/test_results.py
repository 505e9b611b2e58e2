import dataclasses
import json
import shutil

import pytest
from support import ROOT

from florentine import envs
from florentine.baselines.arena.reports.stored_results import read_result

PAGE = "# Results\n\n<!-- results: {} -->\nstale\n<!-- end -->\n\nThe end.\n"


@pytest.fixture
def write(florentine, tmp_path):
    shutil.copytree(ROOT / "tests/fixtures/results-1", tmp_path / "stored")

    def run(text, *flags):
        (page := tmp_path / "page.md").write_text(text, "utf-8")
        status, _, err = florentine("results", page, "--from", tmp_path / "stored", *flags)
        return status, page.read_text("utf-8"), err

    return run


def stored(name):
    return json.loads((ROOT / f"tests/fixtures/results-1/{name}.json").read_text("utf-8"))


def rows(page):
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in page.splitlines() if line[:2] == "| "]


def test_a_block_gets_the_whole_table_and_the_rest_of_the_page_stays(write):
    status, page, _ = write(PAGE.format("table medici"))
    assert status == 0
    assert page.startswith("# Results\n\n<!-- results: table medici -->\n")
    assert page.endswith("<!-- end -->\n\nThe end.\n")
    header, *table = rows(page)
    assert header[1:] == [row[0] for row in table] == stored("tournament")["bots"]
    for cell in stored("tournament")["table"]:
        shown = table[header.index(cell["agent"]) - 1][header.index(cell["opponent"])]
        assert shown.startswith(f"{cell['win_share']:.1%} (")
    assert write(page, "--check")[:2] == (0, page)
    assert write(PAGE.format("table medici"), "--check")[:2] == (1, PAGE.format("table medici"))


def test_a_tournament_of_ratings_only_adds_nothing_to_the_table(write, florentine, tmp_path):
    flags = "--games", "4", "--workers", "1", "--ratings-only", "--plot", tmp_path / "ratings.png", "--json"
    status, out, _ = florentine("tournament", "medici", "random", "pretrained-v1", *flags)
    (tmp_path / "stored/more.json").write_text(out)
    assert (status, json.loads(out)["table"], (tmp_path / "ratings.png").exists()) == (0, [], True)
    assert rows(write(PAGE.format("table medici"))[1])[0][1:] == stored("tournament")["bots"]


def test_an_evaluation_adds_a_bot_to_the_table_or_replaces_a_cell_of_fewer_games(write, tmp_path):
    first, second, *_ = stored("tournament")["table"]
    more = {"a": first | {"agent": "mine", "win_share": 0.123}, "b": first | {"games": 9000, "win_share": 0.456}}
    for name, result in (more | {"c": second | {"games": 4, "win_share": 0.789}}).items():
        (tmp_path / f"stored/{name}.json").write_text(json.dumps(result))
    page = write(PAGE.format("table medici"))[1]
    header, *table = rows(page)
    cells = {(row[0], rival): cell.partition(" (")[0] for row in table for rival, cell in zip(header, row, strict=True)}
    assert [row[0] for row in table] == [*header[1:], "mine"]
    assert (cells["mine", first["opponent"]], cells["mine", first["agent"]]) == ("12.3%", "-")
    assert cells[first["agent"], first["opponent"]] == "45.6%"
    assert cells[second["agent"], second["opponent"]] == f"{second['win_share']:.1%}"
    assert f"at least {first['games']} games each" in page


@pytest.mark.parametrize(("gold", "is_standard"), [(10, True), (12, False)])
def test_a_result_under_other_rules_replaces_no_standard_figure(write, florentine, tmp_path, gold, is_standard):
    text = envs.load("medici").packaged_components.read_text("utf-8")
    (tmp_path / "mine.toml").write_text(text.replace("gold = 10", f"gold = {gold}"), "utf-8")
    before = write(PAGE.format("table medici"))[1]
    out = florentine(
        "evaluate", "medici", "pretrained-v0", "--games", 40, "--components", tmp_path / "mine.toml", "--json"
    )[1]
    (tmp_path / "stored/mine.json").write_text(out)
    _, page, err = write(PAGE.format("table medici"))
    assert (page != before, "mine.json is left out" not in err) == (is_standard, is_standard)

    for name in ("tournament", "seats", "release-0.1"):
        (tmp_path / f"stored/{name}.json").unlink()
    assert ("played as medici-v0 with corrected components" not in write(PAGE.format("table medici"))[1]) == is_standard


@pytest.mark.parametrize("change", [{"options": ["x"]}, {"starts": 3}, {"seating": "drawn"}])
def test_a_result_with_options_or_another_table_is_left_out(write, tmp_path, change):
    before = write(PAGE.format("table medici"))[1]
    (tmp_path / "stored/odd.json").write_text(json.dumps(stored("tournament")["table"][0] | {"games": 999} | change))
    _, page, err = write(PAGE.format("table medici"))
    assert (page, "odd.json is left out" in err) == (before, True)


def holds(read, written):
    """A later format adds only keys."""
    if isinstance(written, dict):
        return all(holds(read[key], value) for key, value in written.items())
    if isinstance(written, list):
        return all(holds(*pair) for pair in zip(read, written, strict=True))
    return read == written


@pytest.mark.parametrize("file", sorted(ROOT.glob("tests/fixtures/results-[23]/*")), ids=lambda file: file.name)
def test_a_result_of_formats_2_and_3_is_read_whole(file):
    assert holds(dataclasses.asdict(read_result(file)), json.loads(file.read_text("utf-8")))


def test_scores_stand_beside_those_of_the_packaged_bots(write, tmp_path):
    score = read_result(shutil.copy(ROOT / "tests/fixtures/results-2/score.json", tmp_path / "stored"))
    page = write(PAGE.format("score"))[1]
    header, best, other = rows(page)
    assert (header[1:], best[0], other[0]) == (["medici-v0", "all"], "pretrained-v1", "novice-v0")
    assert best[2].startswith(f"{score.score:.2f} (")
    assert "not frozen" in page
    assert "needs a stored score at 4 players" in write(PAGE.format("score medici 4"))[2]


def test_seats_and_sizes_take_in_evaluations(write):
    shares = [f"{share:.1%}" for share in stored("seats")["win_share_by_seat"]]
    row = rows(write(PAGE.format("seats medici"))[1])[-1]
    assert [cell.partition(" (")[0] for cell in row] == ["only heuristic-v0", "5", "20 deals", *shares]
    assert row[-1] == "40.0% (21.9-61.3)"  # Wilson's interval for 8 of 20
    header, _, row = rows(write(PAGE.format("sizes medici"))[1])
    assert (header[2:], row[0]) == (["3 players", "4 players"], "pretrained-v0")
    assert row[2].startswith(f"{stored('release-0.1')['win_share']:.1%}")


@pytest.mark.parametrize(
    ("page", "message"),
    [
        (PAGE.format("tabel medici"), "did you mean 'table'"),
        (PAGE.format("table princes"), "a stored tournament or evaluation"),
        ("<!-- results: score -->\nMy words.\n" + PAGE.format("score"), "needs a line <!-- end -->"),
        ("<!-- results: score -->\nMy words.\n<!-- other: table -->\n<!-- end -->\n", "needs a line <!-- end -->"),
        ("No blocks.", "has no line that begins with <!-- results:"),
    ],
)
def test_a_page_with_a_slip_is_left_as_it_is(write, page, message):
    status, after, err = write(page)
    assert (status, after, message in err) == (1, page, True)


@pytest.mark.parametrize(
    ("change", "message"), [({"format": 4}, "newer than the 3"), ({"win_share": "high"}, "win_share must be a finite")]
)
def test_a_stored_result_that_cannot_be_read_is_named(write, tmp_path, change, message):
    (tmp_path / "stored/odd.json").write_text(json.dumps(stored("seats") | change))
    status, _, err = write(PAGE.format("score"))
    assert (status, "odd.json" in err, message in err) == (1, True, True)
