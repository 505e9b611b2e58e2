import bz2
import gzip
import json
import lzma
import subprocess
import sys
import tracemalloc

import pytest

from florentine import envs
from florentine.envs.records import reading as record_files
from florentine.envs.records.reading import read_placed_records
from florentine.envs.util.files import write_whole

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
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
)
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
        (gzip.compress(LINES.encode(), mtime=0), "compressed file whose name lacks its suffix"),
        (b"PK\x03\x04\x14", "a zip archive"),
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


def test_files_that_were_joined_keep_their_byte_order_marks(tmp_path):
    text = "\ufeff".join(LAYOUTS.values())
    assert list(envs.read_records(saved(tmp_path, text, "utf-8-sig"))) == RECORDS * len(LAYOUTS)


every_compression = pytest.mark.parametrize(("suffix", "packer"), [("gz", gzip), ("bz2", bz2), ("XZ", lzma)])


@every_compression
def test_records_are_compressed_and_unpacked_by_their_suffix(tmp_path, suffix, packer):
    ours, whole, theirs = (tmp_path / f"{name}.jsonl.{suffix}" for name in ("ours", "whole", "theirs"))
    envs.write_records(ours, RECORDS)
    with write_whole(whole) as file:
        file.write(LINES.encode())
    for path in (ours, whole):
        assert [json.loads(line) for line in packer.decompress(path.read_bytes()).splitlines()] == RECORDS
    theirs.write_bytes(packer.compress(LINES.encode("utf-16")) * 2)
    assert list(envs.read_records(theirs)) == RECORDS * 2


@every_compression
def test_an_interrupt_leaves_a_compressed_file_whole_or_leaves_none(tmp_path, suffix, packer):
    def interrupted(records):
        yield from records
        raise KeyboardInterrupt

    for name, records in (("some", RECORDS), ("none", [])):
        with pytest.raises(KeyboardInterrupt):
            envs.write_records(tmp_path / f"{name}.{suffix}", interrupted(records))
    assert [list(envs.read_records(path)) for path in tmp_path.iterdir()] == [RECORDS]


@every_compression
def test_a_damaged_compressed_file_is_refused_with_the_cause(tmp_path, suffix, packer):
    path, packed = tmp_path / f"games.{suffix}", packer.compress(LINES.encode())
    for contents, cause in [
        (packed[:-9], "cut off"),
        (packed[:30] + bytes(20) + packed[50:], ""),
        (b"no archive at all", "not compressed as its suffix says"),
    ]:
        path.write_bytes(contents)
        with pytest.raises(envs.FlorentineError, match=f"games.{suffix}.*{cause}"):
            list(envs.read_records(path))


@every_compression
def test_plain_records_that_the_first_release_wrote_under_such_a_suffix_still_open(suffix, packer, tmp_path):
    (path := tmp_path / f"games.{suffix}").write_text(LINES)
    assert list(envs.read_records(path)) == RECORDS


def test_a_dash_is_standard_input_and_output():
    code = "from florentine import envs; envs.write_records('-', envs.read_records('-'))"
    done = subprocess.run([sys.executable, "-c", code], input=LAYOUTS["array"].encode("utf-16"), capture_output=True)
    assert [json.loads(line) for line in done.stdout.splitlines()] == RECORDS
