import codecs

import pytest

from racer.files.user_store import Store
from racer.game.preferences.settings import Settings


def opened(path):
    said = []
    return Store(path, Settings, said.append), said


def louder(settings):
    return settings.changed(volume=settings.volume + 10)


def test_only_changes_are_saved_and_two_games_lose_none_of_each_others(tmp_path):
    (one, _), (other, _) = opened(tmp_path / "s.toml"), opened(tmp_path / "s.toml")
    assert one.change(louder) and other.change(lambda settings: settings.changed(units="mph"))
    assert (tmp_path / "s.toml").read_text() == 'format = 1\nunits = "mph"\nvolume = 90\n'


def test_settings_as_people_type_them(tmp_path):
    text = 'Format = 1\r\nUNITS = "MPH"\r\nvolume = 50.0\r\n[Keys]\r\nHandbrake = "LCtrl"\r\n'
    (tmp_path / "s.toml").write_bytes(codecs.BOM_UTF8 + text.encode())
    store, said = opened(tmp_path / "s.toml")
    assert (store.value.units, store.value.volume, said) == ("mph", 50, [])
    assert store.value.bindings.table["handbrake"] == ["lctrl", "", "kp_0", "insert", "a"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("format = 1\nvolume = 900", "line 2: volume"),
        ("", "must start with"),
        ("format = 1\nkeys.brake = ['spase']", "space"),
    ],
)
def test_a_file_that_cannot_be_read_is_set_aside_and_reported(tmp_path, text, cause):
    for aside in ("s.toml.unreadable", "s.toml.unreadable-2"):
        (tmp_path / "s.toml").write_text(text)
        store, said = opened(tmp_path / "s.toml")
        assert store.change(louder) and len(said) == 1 and cause in said[0] and said[0].endswith(aside)
        assert (tmp_path / aside).read_text() == text


def test_a_newer_file_is_left_alone(tmp_path):
    (tmp_path / "s.toml").write_text("format = 2\nvolume = 'loud'")
    store, said = opened(tmp_path / "s.toml")
    assert not store.change(louder) and store.value.volume == 90 and "newer Difflock" in said[0]
    assert [path.read_text() for path in tmp_path.glob("[!.]*")] == ["format = 2\nvolume = 'loud'"]


def test_one_bad_value_costs_only_itself(tmp_path):
    text = 'format = 1\nZoom = 150\nunits = "mph"\nvolum = 3\n[keys]\nfly = ["f"]\n'
    text += 'brake = ["k"]\n[last]\nopponents = 99\ncar = "rx"'
    (tmp_path / "s.toml").write_text(text)
    assert "The rest is kept" in opened(tmp_path / "s.toml")[1][0]
    store, said = opened(tmp_path / "s.toml")
    assert store.value == Settings(units="mph", keys={"brake": ["k"]}, last={"car": "rx"}) and said == []
    assert (tmp_path / "s.toml.unreadable").read_text() == text


def test_a_file_with_comments_is_backed_up_before_it_is_rewritten(tmp_path):
    text = "format = 1\nvolume = 20  # The neighbours.\n"
    (tmp_path / "s.toml").write_text(text)
    store, said = opened(tmp_path / "s.toml")
    assert store.change(louder) and store.change(louder) and len(said) == 1
    assert [path.read_text() for path in tmp_path.glob("*.bak*")] == [text]
