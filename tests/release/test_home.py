"""The files that each release saved open whole, with no warning and no change."""

import json
import re
import tomllib
import zipfile
from pathlib import Path

import pytest

from racer.career.championship import Championships
from racer.career.records import Record, Records
from racer.testing import draw_overlay, drive
from tools.releases.commands import run_json
from tools.releases.comparison import differences
from tools.releases.folder import release_folders
from tools.releases.reading import read_stored, settings_store

KINDS = [(release, kind) for release in release_folders() for kind in release.read("stored")]
MACHINE_PATH = re.compile(rb"(/|%2F)(tmp|home|work|root|usr|var|Users)(/|%2F)")


def contents(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.fixture
def old_home(release, home):
    """The test's user's folder, as the release saved it."""
    release.copy_home(home)
    return home


@pytest.mark.slow
@pytest.mark.parametrize(("release", "kind"), KINDS, ids=str)
def test_each_kind_of_file_opens_whole_and_is_left_as_it_was(release, kind, old_home, capsys):
    released = release.read("stored")[kind]
    assert released
    assert differences(released, read_stored(kind, old_home)) == []
    assert capsys.readouterr().err == ""
    now, before = contents(old_home), contents(release.home)
    if kind == "challenges":
        # Reading moves a medal from its plugin's folder to its plugin's name.
        assert differences(released, read_stored(kind, old_home)) == []
        del now[Path("challenges.toml")], before[Path("challenges.toml")]
    assert now == before


@pytest.mark.parametrize("kind", ["cars", "levels", "setups"])
def test_the_users_own_files_are_listed(release, kind, old_home):
    assert set(release.read("stored")[kind]) <= {row["id"] for row in run_json("list", kind)}
    assert contents(old_home) == contents(release.home)


def test_a_setup_is_found_by_its_name_and_races(release, old_home):
    for setup in release.read("stored")["setups"].values():
        flags = ["--setup", setup["file"]["name"], "--level", "my_circuit", "--opponents", 0, "--at", -2.9]
        report = run_json("race", "--headless", *flags)
        assert (report["faults"], report["results"][0]["car"]) == ([], setup["file"]["car"])


@pytest.mark.slow
def test_every_replay_and_ghost_plays(release, old_home, tmp_path):
    files = sorted(old_home.rglob("*.replay"))
    assert {file.parent.name for file in files} == {"ghosts", "replays"}
    for file in files:
        picture = tmp_path / f"{file.stem}.png"
        run_json("replay", file, "--headless", "--at", 0.4, "--screenshot", picture, "--size", "640x360")
        assert picture.read_bytes().startswith(b"\x89PNG")
    assert contents(old_home) == contents(release.home)


def test_the_users_plugin_runs_in_a_race(release, old_home, tmp_path):
    flags = ["--car", "my_plugin_car", "--level", "my_stage", "--opponents", 0, "--size", "640x360"]
    outputs = ["--sink", f"my_log={tmp_path / 'log.json'}", "--screenshot", tmp_path / "race.png"]
    report = run_json("race", "--headless", *flags, *outputs)
    log = json.loads((tmp_path / "log.json").read_text(encoding="utf-8"))
    assert report["faults"] == []
    assert {"start", "lap", "finish", "end"} <= set(log["events"])
    assert log["finish_time"] == pytest.approx(report["results"][0]["time"], abs=1e-3)
    assert log["frames"] > 100 and log["draws"] > 0 and log["top_speed"] > 5
    assert contents(old_home) == contents(release.home)


def test_the_users_plugin_passes_the_tests_that_its_author_would_write(old_home):
    plugin = old_home / "plugins" / "my_plugin"
    frames = drive(0.1, car=str(old_home / "cars" / "my_plugin_car.toml"), plugin=plugin, throttle=0.5)
    assert frames[-1]["center.pedal"] == 50
    assert frames[-1]["center.capacity_nm"] == pytest.approx(0.6 * 800, rel=0.01)
    assert draw_overlay("My lock", frames, plugin=plugin).texts == ["my_diff: power"]


def test_a_new_save_keeps_what_was_stored(release, old_home):
    stored, championships = release.read("stored"), Championships(pytest.fail)
    settings_store(old_home).change(lambda settings: settings.changed(volume=1))
    Records(pytest.fail).keep(
        Record(level="another", layout="a", car="another", spec="b", handling=2, time=60.0)
    )
    championships.keep("another", championships.season(next(iter(stored["championships"]))))
    stored["settings"]["values"]["volume"] = 1
    for kind in ("settings", "records", "championships"):
        assert (old_home / f"{kind}.toml").read_bytes() != (release.home / f"{kind}.toml").read_bytes()
        assert differences(stored[kind], read_stored(kind, old_home)) == []


@pytest.mark.parametrize("release", [release for release, kind in KINDS if kind == "challenges"], ids=str)
def test_a_challenges_medal_outlives_a_worse_attempt(release, old_home):
    def medals():
        return {row["id"]: row["medal"] for row in run_json("list", "challenges") if row["medal"]}

    released = {"thin_ice": "gold", "mud_bath": "silver", "short_sprint": "bronze"}
    assert medals() == released
    assert run_json("challenge", "thin_ice", "--headless")["medal"] is None
    assert run_json("challenge", "mud_bath", "--headless", "--fit=front=spool")["medal"] == "gold"
    assert medals() == released | {"mud_bath": "gold"}


def test_a_record_outlives_the_retuning_of_its_level_and_its_car(release, old_home):
    for file, before, after in (("levels/my_stage", "= 14", "= 15"), ("cars/my_rally", "= 1280", "= 1300")):
        path = old_home / f"{file}.toml"
        text = path.read_text(encoding="utf-8")
        assert before in text
        path.write_text(text.replace(before, after), encoding="utf-8")
    assert differences(release.read("stored")["records"], read_stored("records", old_home)) == []


def test_a_value_that_is_refused_fails_the_reading(old_home):
    (old_home / "settings.toml").write_text("format = 1\nzoom = 5\n", encoding="utf-8")
    with pytest.raises(RuntimeError, match="set aside"):
        read_stored("settings", old_home)


def test_the_snapshot_expects_all_that_the_stores_hold(release):
    stored = release.read("stored")
    settings, records, championships = (
        tomllib.loads((release.home / f"{kind}.toml").read_text(encoding="utf-8"))
        for kind in ("settings", "records", "championships")
    )
    assert settings == {"format": settings["format"], **stored["settings"]["values"]}
    if records["format"] > 1:
        records["records"] = [
            {key: each[key] for key in each.keys() - {"spec"}} for each in records["records"]
        ]
    assert differences(records["records"], [each["record"] for each in stored["records"].values()]) == []
    assert all(each["ghost"] for each in stored["records"].values())
    seasons = {cup: each["season"] for cup, each in stored["championships"].items()}
    assert differences(championships["seasons"], seasons) == []


def test_the_snapshot_names_no_path_of_the_machine_that_took_it(release):
    texts = {name: data for name, data in contents(release.path).items() if name.suffix != ".replay"}
    for file in release.home.rglob("*.replay"):
        with zipfile.ZipFile(file) as replay:
            texts[file] = replay.read("replay.json") + replay.read("level.toml")
    assert [name for name, data in texts.items() if MACHINE_PATH.search(data)] == []
