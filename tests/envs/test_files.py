"""Renames that another program holds up, as happens on Windows."""

import os
import time

import pytest

from florentine.envs import FlorentineError
from florentine.envs.util.files import replace, write_whole


@pytest.fixture
def deny(monkeypatch):
    """Denies the next so many renames."""
    rename, denials = os.replace, []

    def guarded(source, target):
        if denials:
            raise denials.pop()
        rename(source, target)

    monkeypatch.setattr(os, "replace", guarded)
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    return lambda times: denials.extend([PermissionError(13, "Access is denied")] * times)


def test_a_folder_is_renamed_once_a_scanner_lets_go(deny, tmp_path):
    (tmp_path / "partial").mkdir()
    deny(20)
    replace(tmp_path / "partial", tmp_path / "whole")
    assert [path.name for path in tmp_path.iterdir()] == ["whole"]


def test_a_file_that_stays_locked_is_named_and_left_as_it_was(deny, tmp_path):
    (file := tmp_path / "table.csv").write_bytes(b"old")
    deny(10_000)
    with pytest.raises(FlorentineError, match=r"table\.csv: cannot be written: Access"), write_whole(file) as new:
        new.write(b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_save_waits_for_a_reader(monkeypatch, tmp_path):
    (file := tmp_path / "game.json").write_bytes(b"old")
    with file.open("rb") as reader:
        monkeypatch.setattr(time, "sleep", lambda seconds: reader.close())
        with write_whole(file) as new:
            new.write(b"new")
    assert file.read_bytes() == b"new"
