import dataclasses
import json
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest
from support import ROOT

from florentine import baselines, envs
from florentine.baselines import score
from florentine.baselines.arena.measures import suite as suites
from florentine.baselines.arena.measures.scoring import _ahead, score_interval
from florentine.baselines.arena.measures.stored_rows import read_rows
from florentine.baselines.arena.measures.suite import load_suite, packaged_suites
from florentine.baselines.arena.play import matches
from florentine.baselines.arena.play.chunks import Outcome, play_chunk
from florentine.baselines.arena.play.fingerprints import checksum
from florentine.baselines.arena.play.setups import drawn_match
from florentine.baselines.bots.registry import made_of
from florentine.baselines.networks.network import network_digest

SMALL = ROOT / "tests/fixtures/suite-1/small.toml"
FIELD = ["heuristic-v0", "sample:0.5@pretrained-v0"]
WEIGHTS = ROOT / "baselines/networks/pretrained"
# A checksum of each packaged suite's contents, deals and line-ups. That of a frozen suite may never change.
PINS = {"v1": "cefe7caa3e6474d5a2be2f11fa873e53"}


@pytest.fixture(scope="module")
def result():
    return score("medici", "pretrained-v1", SMALL)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """It holds the small suite, and two runs."""
    shutil.copytree(SMALL.parent, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    for version in (0, 1):
        Path(f"medici-{version}").mkdir()
        shutil.copy(WEIGHTS / f"medici-v{version}.npz", f"medici-{version}/weights.npz")
    return tmp_path


def edit(old, new):
    Path("small.toml").write_text(SMALL.read_text("utf-8").replace(old, new), "utf-8")


@pytest.mark.parametrize("name", packaged_suites())
def test_a_packaged_suite_is_pinned_and_has_the_rows_of_the_bots_that_it_shows(name):
    suite, contents = load_suite(name), []
    for part in suite.parts:
        assert tuple(read_rows(suite, part)) == part.shown
        assert not any(member.startswith(("search", "expert")) for member in part.field)
        for players in part.field_games:
            match = drawn_match(players, 0, list(range(len(part.field))), 20, part.seed_at(players))
            contents.append([part.checksum, match.lineups.tolist(), match.deals.tolist(), match.seed])
    assert [part.game.name for part in suite.parts] == list(envs.GAMES)
    assert checksum(contents) == PINS[name]


def test_the_default_is_the_newest_suite_and_only_a_numbered_one_is_frozen(folder, monkeypatch):
    monkeypatch.setattr(suites, "FOLDER", folder)
    assert (load_suite().name, load_suite().is_frozen) == ("small", False)
    for name in ("v2", "v10", "wip"):
        shutil.copy(SMALL, f"{name}.toml")
    assert (load_suite().name, load_suite().is_frozen, load_suite("v10.toml").is_frozen) == ("v10", True, False)


def test_the_figures_are_those_of_evaluate_against_the_field_and_against_each_member(result):
    (part,), drawn, worst = load_suite(SMALL).parts, [], []
    for players, games in part.field_games.items():
        game, seed = envs.load("medici", players), part.seed_at(players)
        drawn.append(players * baselines.evaluate(game, "pretrained-v1", FIELD, games, seed).win_share)
        worst.append(min(players * baselines.evaluate(game, "pretrained-v1", bot, 12, seed).win_share for bot in FIELD))
    assert (result.score, result.worst) == pytest.approx((np.mean(drawn), np.mean(worst)))
    assert result.interval[0] < result.score < result.interval[1]
    assert [(row.players, row.against, row.games) for row in result.rows] == [
        *((2, "field", 40), (2, FIELD[0], 12), (2, FIELD[1], 12)),
        *((4, "field", 60), (4, FIELD[0], 12), (4, FIELD[1], 12)),
    ]
    assert result.rows[0].ahead == pytest.approx(result.rows[0].score / 2)  # with one rival, ahead is a win
    assert "(not frozen, not for citing)" in str(result)


def test_a_tie_counts_half_and_a_won_tie_break_counts_whole():
    scores, shares = np.array([[[9, 9, 1], [7, 5, 5], [1, 2, 0]]]), np.array([[[1, 0, 0], [1, 0, 0], [0, 1, 0]]])
    assert _ahead(Outcome(shares, scores, 0 * scores)) == pytest.approx([(2 + 0.5 + 0) / 6])


def test_one_track_has_the_same_rows_and_the_stored_rows_are_what_the_bot_scores(result):
    track = score("medici", "pretrained-v1", SMALL, players=4)
    assert (track.rows, track.score, track.interval) == (result.rows[3:], result.rows[3].score, result.rows[3].interval)
    novice = score("medici", "novice", SMALL, players=4)
    (stored,) = track.packaged
    assert (stored.agents, stored.worst) == (("novice-v0",), novice.worst)
    assert list(stored.rows) == [dataclasses.replace(row, ahead=pytest.approx(row.ahead)) for row in novice.rows]


def test_runs_are_training_seeds_and_copies_are_not(folder, result):
    runs = score("medici", ["medici-1", "medici-0"], SMALL)
    other = score("medici", "medici-0", SMALL)
    assert (runs.training_seeds, runs.score) == (2, pytest.approx((result.score + other.score) / 2))
    assert np.ptp(runs.interval) > np.ptp(result.interval)
    copies = score("medici", ["medici-1", "pretrained-v1"], SMALL)
    assert (copies.training_seeds, copies.interval) == (1, pytest.approx(result.interval))


def test_ahead_and_worst_have_intervals_that_cover_the_training_seeds(folder):
    one, runs = (score("medici", bots, SMALL, players=2) for bots in ("medici-1", ["medici-1", "novice"]))
    assert 2 * np.array(one.ahead_interval) == pytest.approx(one.interval)  # with one rival, ahead is a win
    assert runs.ahead_interval[0] < 0.1 and runs.ahead_interval[1] > one.ahead
    for each in (one, runs):
        assert each.worst_interval == min(each.rows[1:], key=lambda row: row.score).interval


@pytest.mark.parametrize(("runs", "spread"), [(1, 0), (3, 0), (3, 0.05)])
def test_the_interval_covers_the_true_score(runs, spread):
    rng, shares, hits = np.random.default_rng(0), {3: 0.4, 5: 0.15}, 0
    for _ in range(300):
        skill = rng.normal(0, spread, (runs, 1))
        played = {
            players: rng.binomial(players, (share + skill + rng.uniform(-0.1, 0.1, 100)).clip(0)) / players
            for players, share in shares.items()
        }
        low, high = score_interval(played)
        hits += low < (3 * 0.4 + 5 * 0.15) / 2 < high
    assert 0.91 < hits / 300 < 0.995


def test_all_is_the_mean_of_the_games_and_fills_in_each_name(folder, florentine):
    pytest.importorskip("matplotlib")
    with Path("small.toml").open("a") as file:
        file.write('[games.florence]\nfield = ["random-v0"]\nfield_games = { 4 = 4 }\ncopy_games = 4\n')
    shutil.copy(WEIGHTS / "florence-v1.npz", "florence-1")
    words = "score", "all", "{game}-1", "--suite", "small.toml", "--workers", 1, "--keep", "kept"
    status, out, _ = florentine(*words, "--json", "--plot", "rows.svg")
    both = score("all", "{game}-1", "small.toml", keep="kept")
    assert (status, out.strip()) == (0, json.dumps(dataclasses.asdict(both)))
    medici, florence = both.by_game
    assert (both.agents, medici.agents, florence.score, both.packaged) == (("{game}-1",), ("medici-1",), 4, ())
    assert both.score == pytest.approx((medici.score + 4) / 2)
    assert "florence-v0, 4 players" in Path("rows.svg").read_text("utf-8")
    assert "not frozen" in Path("rows.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("stored", "note"),
    [
        (
            {"format": 1, "settings": {"against": ["heuristic", "novice"]}},
            "trained against what plays in the field as heuristic-v0",
        ),
        (
            {"settings": {}, "pins": {"earlier_against": [{"kind": "object", "name": "x", "sha256": "heuristic-v0"}]}},
            "trained against what plays in the field as heuristic-v0",
        ),
        (
            {"settings": {}, "pins": {"against": [{"kind": "packaged", "name": "pretrained-v0"}]}},
            f"trained against what plays in the field as {FIELD[1]}",
        ),
        (
            {
                "settings": {},
                "pins": {
                    "start_from": [{"kind": "file", "name": "a", "sha256": network_digest(WEIGHTS / "medici-v0.npz")}]
                },
            },
            f"started from what plays in the field as {FIELD[1]}",
        ),
        ({"settings": {"imitate": 100}}, "imitated what plays in the field as heuristic-v0"),
        ({"format": 1, "settings": {"against": ["pretrained-v1", "heuristic-v9", "os:abort"]}}, None),
    ],
)
def test_a_run_that_has_met_the_field_is_named(folder, stored, note):
    Path("medici-1/settings.json").write_text(json.dumps({"format": 4, **stored}))
    assert score("medici", "medici-1", SMALL, players=2).notes == ((f"'medici-1' {note}",) if note else ())


@pytest.mark.parametrize(
    "name", ["heuristic", "search:5", "pretrained-v1", "medici-1", "sample@medici-1", "expert-v0:4"]
)
def test_a_bot_is_made_of_the_same_by_name_and_as_an_object(folder, name):
    game = envs.load("medici")
    wanted = {"heuristic": "heuristic-v0", "search:5": "search-v0"}.get(name, network_digest(WEIGHTS / "medici-v1.npz"))
    assert made_of(name, game) == made_of(baselines.load_bot(name, game), game) == wanted
    assert made_of("os:abort", game) is made_of(baselines.PolicyBot(max), game) is None


def test_a_suite_takes_files_from_its_own_folder_and_shows_no_rows_of_an_earlier_self(folder, monkeypatch, florentine):
    before = score("medici", "heuristic", "small.toml", players=2)
    edit("@pretrained-v0", "@medici-0")
    monkeypatch.chdir("medici-1")
    after = score("medici", "heuristic", "../small.toml", players=2)
    assert (after.score, after.rows[2].against, after.packaged) == (before.score, "sample:0.5@medici-0", ())
    assert "no rows of novice-v0 are stored" in after.notes[0]
    assert florentine("score", "medici", "--suite", "../small.toml", "--store-packaged", "--workers", 1)[0] == 0
    assert score("medici", "heuristic", "../small.toml", players=2).packaged[0].score == before.packaged[0].score


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 2", "newer than the 1"),
        ("seed = 1", "seed = ", "is not a TOML suite file"),
        ("copy_games", "copy_game", "did you mean 'copy_games'"),
        ("medici-v0", "medicci", "names no game"),
        ("2 = 40", "7 = 40", "each key of .* from 2 to 6"),
        ('"heuristic-v0"', '"heuristic"', "must give the bot's version, as in 'heuristic-v0'"),
        ("@pretrained-v0", "@pretrained", "must give the bot's version"),
        ('"heuristic-v0"', '"os:abort"', "must be a packaged bot, or the path of a network"),
        ('"heuristic-v0"', '"heuristic-v0", "Heuristic-v0"', "each bot only once"),
        ('"novice-v0"', '"medici-0"', r"shown\[0\] must be a packaged bot"),
    ],
)
def test_a_slip_in_a_suite_file_is_named(folder, old, new, message):
    edit(old, new)
    with pytest.raises(envs.FlorentineError, match=message):
        score("medici", "random", "small.toml")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["medici", "random", "--suite", "v99"], "unknown suite 'v99'; choose from v1"),
        (["princes", "random", "--suite", SMALL], "has no princes-v0, only medici-v0"),
        (["medici", "random", "--suite", SMALL, "--players", 3], "at 2, 4 players, not at 3"),
        (["medici", "--suite", SMALL], "name a bot"),
        (["medici", "random", "--store-packaged"], "takes no bot"),
        (["medici", "random", "--suite", SMALL, "--plot", "rows.doc"], "png, svg, pdf"),
    ],
)
def test_bad_input_is_refused_before_any_game(florentine, words, message):
    status, out, err = florentine("score", *words)
    assert (status, out, message in err) == (1, "", True)


def test_a_bot_that_may_remember_meets_no_deal_of_a_suite_twice(monkeypatch):
    class Lowest:
        def act(self, state):
            return state.legal_actions()[0]

    deals = []
    monkeypatch.setattr(matches, "play_chunk", lambda *task: deals.extend(task[1].deals.flat) or play_chunk(*task))
    score("medici", Lowest(), SMALL, players=2)
    assert len(deals) == len(set(deals)) == 40 + 12 + 12


def test_a_run_that_learnt_with_other_components_is_named(folder):
    game = envs.load("medici", 2)
    text = game.packaged_components.read_text("utf-8")
    for gold, is_named in [(10, False), (12, True)]:
        components = tomllib.loads(text.replace("gold = 10", f"gold = {gold}"))
        Path("medici-1/settings.json").write_text(json.dumps({"format": 3, "settings": {}, "components": components}))
        assert (
            "'medici-1' learnt with other components" in str(score("medici", "medici-1", SMALL, players=2))
        ) == is_named

    dearer, bot = envs.load("medici", 2, components=components), baselines.load_bot("sample@medici-1", game)
    assert "'sample@medici-1' learnt with other" in str(baselines.evaluate(game, bot, "pretrained", 2))
    (note,) = baselines.evaluate(dearer, "medici-1", ["pretrained-v1", "medici-0", "heuristic"], 2).notes
    assert note.startswith("'pretrained-v1' learnt with other components")


def test_a_run_with_a_packaged_bots_name_is_not_passed_over(folder):
    game = envs.load("medici")
    Path("heuristic").mkdir()  # which holds no network
    Path("medici-0").rename("pretrained")
    for name in ("pretrained", "sample@pretrained"):
        with pytest.raises(envs.FlorentineError, match=r"write \./pretrained for yours, or pretrained-v3 for the"):
            baselines.load_bot(name, game)
    names = [baselines.load_bot(name, game).name for name in ("./pretrained", "pretrained-v2", "heuristic")]
    assert names == ["./pretrained", "pretrained-v2", "heuristic-v0"]
