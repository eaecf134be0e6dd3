import os
from pathlib import Path

import pytest

from racer.files import text
from racer.files.errors import InputError, normalize_filename
from racer.files.text import read_text, saving


def save(path, words="new"):
    with saving(path) as draft:
        draft.write_text(words, encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "days", "at_home", "cleared"),
    [
        (".a.123.draft.toml", 8, False, True),
        (".a.123.draft.toml", 6, True, False),
        (".other.123.draft.toml", 8, True, True),
        (".other.123.draft.toml", 8, False, False),
        (".a.first.draft.toml", 8, True, False),
        ("a.123.draft.toml", 8, True, False),
    ],
)
def test_a_save_clears_away_only_what_a_killed_one_left_long_ago(
    tmp_path, home, name, days, at_home, cleared
):
    left = (home if at_home else tmp_path) / name
    save(left)
    os.utime(left, (left.stat().st_mtime - days * 86400,) * 2)
    save(left.with_name("a.toml"))
    assert left.exists() != cleared


@pytest.mark.parametrize(("refusals", "kept"), [(3, "new"), (99, "old")])
def test_a_save_waits_a_little_for_a_file_that_windows_says_is_open(tmp_path, monkeypatch, refusals, kept):
    save(tmp_path / "a", "old")
    replace, waits = Path.replace, []

    def in_use(draft, target):
        if len(waits) < refusals:
            raise PermissionError(13, "Access is denied")
        replace(draft, target)

    monkeypatch.setattr(Path, "replace", in_use)
    monkeypatch.setattr(text.time, "sleep", waits.append)
    if kept == "old":
        with pytest.raises(InputError, match="Access is denied"):
            save(tmp_path / "a")
    else:
        save(tmp_path / "a")
    assert [read_text(path) for path in tmp_path.iterdir()] == [kept] and sum(waits) < 0.5


@pytest.mark.parametrize("act", [read_text, save])
def test_a_name_that_the_system_cannot_spell_is_refused(tmp_path, act):
    with pytest.raises(InputError, match="does not allow"):
        act(tmp_path / "a\0b")


def test_text_that_holds_an_undecoded_name_leaves_the_old_file(tmp_path):
    save(tmp_path / "a", "old")
    with pytest.raises(InputError, match="not valid text"):
        save(tmp_path / "a", "c\udcf4te")
    assert read_text(tmp_path / "a") == "old"


@pytest.mark.parametrize(
    ("name", "shown"),
    [("c\udcc3\udcb4te", "côte"), ("co\u0302te", "côte"), ("c\udcf4te", "c\ufffdte"), ("c\ud800te", "c?te")],
)
def test_a_files_name_is_made_legible(name, shown):
    assert normalize_filename(name) == shown
