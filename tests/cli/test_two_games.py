"""Two games that share one folder lose nothing from any store."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from racer.career.career import Career
from racer.career.rally import Rally, StageTime
from racer.catalog.catalog import Catalog
from racer.catalog.saved_setups import saved_setups
from racer.files.user_store import Store
from racer.game.editor.saving.autosave import find_recovered_drafts
from racer.game.preferences.settings import Settings
from racer.replay.replay_file import read_replay

from support.builders import catalog, write_level
from support.game_harness import GameHarness
from support.waiting import PATIENCE_S

SAVES = 6
GAME = f"""
import sys
from dataclasses import replace
from types import SimpleNamespace
from racer.career.championship import Season
from racer.career.rally import Rally
from racer.career.records import Record
from racer.career.score_records import ScoreKey, ScoreRecord
from racer.catalog.saved_setups import save_setup
from racer.files import locks
from racer.game.editor.saving.autosave import Autosave
from racer.game.editor.saving.source_file import SourceFile
from racer.game.playback.replay_screen import keep_replay
from racer.track.level_writer import save_new_level
from support.builders import level, ring, solo
from support.game_harness import GameHarness

locks.LOCK_WAIT_S = {PATIENCE_S}
me, app = int(sys.argv[1]), GameHarness().app
career, recorder = app.career, solo(level(route=ring())).record()
ghost, track = recorder.replay(), {{"name": "Same", "route": ring()}}
print(flush=True)
sys.stdin.readline()
for n in range({SAVES}):
    name = f"{{me}}-{{n}}"
    for key, time in ((name, 9), ("shared", 100 - 2 * n - me)):
        record = Record(level=key, layout="", car="wrc", spec="", handling=2, time=time)
        career.records.keep(record, replace(ghost, seed=time))
    key = ScoreKey(mode="drift", level=name, car="wrc", car_class="stock", version="")
    career.scores.keep(ScoreRecord(key=key, score=1), False)
    career.championships.keep(name, Season(car="wrc", seed=n, opponents=1, levels=["a"], rounds=[["You"]]))
    career.rallies.keep(name, Rally(car="wrc", seed=n, opponents=1, legs=[["a"]]))
    career.challenges.keep(SimpleNamespace(key=name), "gold")
    app.change_settings(ignored_joysticks=[*app.settings.ignored_joysticks, name])
    save_setup("Same", "wrc", {{"body": {{"mass_kg": 1000 + 100 * me + n}}}})
    save_new_level("Same", track, ())
    keep_replay(app, recorder)
    Autosave(print).write(track, SourceFile())
app.change_settings(keys={{("brake", "rescue")[me]: ["io"[me]]}}, last={{("car", "level")[me]: "mine"}})
"""


@pytest.fixture(scope="module")
def shared_folder(tmp_path_factory):
    """A folder in which two processes have saved everything at the same time."""
    folder = tmp_path_factory.mktemp("shared")
    environment = os.environ | {"RACER_HOME": str(folder), "PYTHONPATH": str(Path(__file__).parents[1])}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    games = [subprocess.Popen([sys.executable, "-c", GAME, me], env=environment, **pipes) for me in "01"]
    for game in games:
        game.stdout.readline()
    for game in games:
        game.stdin.write(b"\n")
        game.stdin.flush()
    assert [game.communicate() for game in games] == [(b"", b"")] * 2
    return folder


@pytest.mark.slow
def test_two_processes_lose_nothing_from_any_store(shared_folder, monkeypatch):
    monkeypatch.setenv("RACER_HOME", str(shared_folder))
    names = {f"{me}-{n}" for me in (0, 1) for n in range(SAVES)}
    career = Career(catalog(), pytest.fail)
    times = {
        record.level: (record.time, career.records.ghost(record).seed) for record in career.records.stored
    }
    assert times == dict.fromkeys(names, (9, 9)) | {"shared": (101 - 2 * SAVES,) * 2}
    assert len(list((shared_folder / "ghosts").iterdir())) == len(times)
    assert {score.key.level for score in career.scores.stored} == names
    assert all(career.championships.season(name) and career.championships.best(name) for name in names)
    assert all(career.rallies.rally(name) for name in names)
    assert set(career.challenges.medals) == names
    settings = Store(shared_folder / "settings.toml", Settings, pytest.fail).value
    assert set(settings.ignored_joysticks) == names
    assert (settings.keys, settings.last.car, settings.last.level) == (
        {"brake": ["i"], "rescue": ["o"]},
        "mine",
        "mine",
    )
    setups = saved_setups()[0].values()
    assert (
        len({setup.name for setup in setups})
        == len({setup.body["mass_kg"] for setup in setups})
        == len(names)
    )
    assert len(list((shared_folder / "levels").iterdir())) == len(names)
    assert len([read_replay(path) for path in (shared_folder / "replays").iterdir()]) == len(names)
    assert len(find_recovered_drafts(pytest.fail)) == len(names)


def stage(seconds):
    return [StageTime(name="You", time=seconds)]


@pytest.fixture
def games(home):
    write_level(home)
    return GameHarness(Catalog()), GameHarness(Catalog())


def on_disk():
    return Career(catalog(), pytest.fail)


def test_a_second_games_rally_page_follows_the_first_and_never_erases_its_stages(games):
    first, second = games
    first.app.career.rallies.keep("world", Rally(car="wrc", seed=1, opponents=1, legs=[["sprint"] * 3]))
    for game in games:
        game.choose("Championship", "World")
    second.choose("Service")
    first.screen.keep(first.screen.event.after(stage(10)))
    second.choose("Tyres", "Leave the service")
    assert on_disk().rallies.rally("world").stages == [stage(10)] == second.screen.event.stages
    first.screen.keep(first.screen.event.after(stage(20)))
    second.wait(0.1)
    assert second.screen.menu.items[0].label == "Start stage 3"


def test_of_two_games_that_race_the_same_round_the_first_result_stands(games, capsys):
    for game in games:
        game.choose("Championship", "Clubman")
    seasons = [game.screen.event for game in games]
    for game, season, winner in zip(games, seasons, ("You", "Viper"), strict=True):
        game.screen.keep(season.changed(rounds=[[winner]]))
    assert on_disk().championships.season("clubman").rounds == [["You"]] == games[1].screen.event.rounds
    assert "another open game has got further in this season" in capsys.readouterr().err


def test_giving_up_erases_only_the_results_that_were_on_the_screen(games):
    first, second = games
    first.choose("Championship", "Clubman")
    first.screen.keep(first.screen.event.changed(rounds=[["You"]]))
    second.choose("Championship", "Clubman", "Start again")
    first.screen.keep(first.screen.event.changed(rounds=[["You"], ["You"]]))
    second.choose("Give up")
    assert len(on_disk().championships.season("clubman").rounds) == 2
    second.choose("Start again", "Give up")
    assert on_disk().championships.season("clubman").rounds == []
