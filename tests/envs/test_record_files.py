import gzip
import json
import tracemalloc

import pytest

from florentine import envs
from florentine.envs.records import reading as record_files
from florentine.envs.records.reading import read_placed_records

RECORDS = [{"game": 'é{"\\', "moves": [[0, "pass"]], "more": [True, None, -1.5e-30]}, {"game": "b", "moves": []}]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)
LAYOUTS = {
    "lines": LINES,
    "blank lines": "\n" + LINES.replace("\n", "\n\n"),
    "indented": "".join(json.dumps(record, indent=2, ensure_ascii=False) for record in RECORDS),
    "array": json.dumps(RECORDS),
    "indented array": json.dumps(RECORDS, indent=1),
}


def saved(tmp_path, text, encoding="utf-8", newline="\n"):
    path = tmp_path / "games.json"
    path.write_text(text, encoding, newline=newline)
    return path


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_every_layout_and_encoding_gives_the_same_records(tmp_path, layout, encoding, newline):
    assert list(envs.read_records(saved(tmp_path, LAYOUTS[layout], encoding, newline))) == RECORDS


def test_a_chunk_may_end_anywhere(tmp_path, monkeypatch):
    for text in LAYOUTS.values():
        path = saved(tmp_path, text)
        for size in range(1, len(text)):
            monkeypatch.setattr(record_files, "CHUNK", size)
            assert list(envs.read_records(path)) == RECORDS


def test_a_place_names_the_file_the_game_and_the_line(tmp_path):
    path = saved(tmp_path, LAYOUTS["blank lines"])
    places = [str(place) for place, _ in read_placed_records(path)]
    assert places == [f"{path}, game 0 (line 2)", f"{path}, game 1 (line 4)"]


def test_a_file_that_is_cut_off_anywhere_says_so(tmp_path):
    text = LAYOUTS["array"]
    for length in range(1, len(text)):
        with pytest.raises(envs.FlorentineError, match="line 1: the file is cut off"):
            list(envs.read_records(saved(tmp_path, text[:length])))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "holds no game record"),
        ("[]", "holds no game record"),
        ("{}\n\nseat,move", "line 3: expected a game record"),
        ("[{}\n{}]", "line 2: expected ',' or ']'"),
        ('{}\n{"a": 1,\n"b" 2}', "line 3: the record that starts on line 2 is not valid JSON"),
        ('{"a": "cut\n{"a": 1}\n', "line 1: the record that starts on line 1 is not valid JSON"),
        ('{"a": 1, "a": 2}', "the entry 'a' twice"),
        ('{"a": ' + "9" * 5000 + "}", "too long"),
        ('{"a": ' + "[" * 32 + "]" * 32 + "}", "limit of 32 levels"),
        ('{"a": ' + "[" * 500_000, "limit of 32 levels"),
        ('{"a": "' + "x" * 9_000_000, "limit of 8,000,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_wrong_file_is_refused_with_its_name_and_the_cause(tmp_path, text, message):
    with pytest.raises(envs.FlorentineError, match=f"games.json.*{message}"):
        list(envs.read_records(saved(tmp_path, text)))


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (gzip.compress(LINES.encode(), mtime=0), "expected a game record"),
        (b"PK\x03\x04\x14", "expected a game record.*PK"),
        ('{"moves": [1, '.encode("utf-16")[:-1], "the file is cut off"),
    ],
    ids=["gzip", "zip", "half a character"],
)
def test_bytes_that_are_no_text_are_refused_with_the_cause(tmp_path, contents, message):
    (tmp_path / "games.json").write_bytes(contents)
    with pytest.raises(envs.FlorentineError, match=f"games.json.*{message}"):
        list(envs.read_records(tmp_path / "games.json"))


def test_memory_does_not_grow_with_the_file(tmp_path):
    path = saved(tmp_path, json.dumps([{"padding": "x" * 10_000}] * 500))
    tracemalloc.start()
    count = sum(1 for _ in envs.read_records(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 500
    assert peak < path.stat().st_size / 5
