"""Racing the lap in someone else's file, by `--ghost` or by dropping it on the window."""

import json
import pickle
import zipfile
from pathlib import Path

import pygame
import pytest
from pytest import approx

from racer.career.records import Records
from racer.career.shared_lap import SharedLap
from racer.catalog.catalog import Catalog
from racer.files.errors import InputError
from racer.game.activities.trial_panels import sector_times
from racer.game.editor.screen import EditorScreen

from support.builders import catalog, cli, write_level
from support.game_harness import GameHarness

RELEASED_GHOSTS = sorted((Path(__file__).parents[1] / "release").glob("*/home/ghosts/*.replay"))


@pytest.fixture
def anna(home, tmp_path):
    """A replay of a race in `rx` on the level `sprint`, beside which there is a level `other`."""
    write_level(home, length=40)
    write_level(home, "other", length=50)
    path = tmp_path / "anna.replay"
    flags = ["--level", "sprint", "--car", "rx", "--opponents", 1]
    assert cli("race", "--headless", *flags, "--record", path).exit_code == 0
    return path


def drop(game, path):
    game.post(pygame.DROPFILE, file=str(path))
    game.app.draw()


def rewritten(path, change):
    """Return a copy of a replay, after `change` has edited its members, a dict of bytes by name."""
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(members)
    copy = path.with_name("changed.replay")
    with zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return copy


@pytest.mark.slow
def test_a_drop_on_a_menu_races_the_lap_and_only_the_players_own_lap_is_a_record(anna, home):
    game = GameHarness(Catalog())
    game.choose("Make a track")
    drop(game, anna)
    trial = game.screen.activity.trial
    lap = trial.shared_lap
    assert (game.screen.race.level.id, game.screen.player.entry.spec.id, lap.name) == ("sprint", "rx", "anna")
    assert Records(pytest.fail).stored == []
    game.wait(4)
    game.race_to_results()
    game.app.draw()
    (record,) = Records(pytest.fail).stored
    assert record.time == trial.laps[0][-1] > lap.time + 0.5
    assert Records(pytest.fail).ghost(record).ends == approx(record.time, abs=0.04)
    assert sum(gap for _, gap in sector_times(trial)) == approx(round(record.time, 2) - round(lap.time, 2))
    assert trial.ghost is lap.ghost
    assert [lap.ghost.poses_at(split)[0].distance for split in trial.shared_splits] == approx(
        [40 / 3, 80 / 3, 40], abs=0.1
    )


@pytest.mark.slow
def test_a_drop_in_a_trial_replaces_the_ghost_until_the_player_chooses_their_own(anna):
    game = GameHarness(Catalog())
    screen = game.start("Time trial")
    race = screen.race
    drop(game, anna)
    assert game.screen.race is race and screen.activity.trial.shared_lap.name == "anna"
    screen.running.start()
    assert screen.activity.trial.shared_lap.name == "anna"
    game.app.close()
    game.go_to("Ghost")
    game.tap("RIGHT")
    game.choose("Start")
    assert game.screen.activity.trial.shared_lap is None


@pytest.mark.slow
def test_a_drop_changes_nothing_in_a_race_the_editor_or_a_trial_elsewhere(anna):
    game = GameHarness(Catalog())
    for begin, message in (
        (lambda: game.start("Quick race"), "leave this race"),
        (lambda: game.start("Time trial", level="other"), "different level"),
        (lambda: (game.app.close(keep=1), game.app.open(EditorScreen(game.app, None))), "leave the editor"),
    ):
        begin()
        before = list(game.app.screens)
        drop(game, anna)
        assert game.app.screens == before
        assert message in game.app.toasts.messages[-1]


def test_the_flag_takes_the_files_level_even_if_the_player_lacks_it(anna, home):
    def race(*flags):
        return cli("race", "--headless", "--at", -2.9, "--json", "--ghost", anna, *flags)

    assert "add --trial" in race().stderr
    assert "different level" in race("--trial", "--level", "other").stderr
    assert "other way" in race("--trial", "--reverse").stderr
    assert json.loads(race("--trial").stdout)["level"] == "sprint"
    write_level(home, length=45)
    assert json.loads(race("--trial").stdout)["level"] == "sprint_shared"
    (home / "levels" / "sprint.toml").unlink()
    assert json.loads(race("--trial").stdout)["level"] == "sprint"


def test_a_file_with_no_lap_to_race_is_refused(anna, tmp_path):
    short = tmp_path / "short.replay"
    cli("race", "--headless", "--level", "sprint", "--opponents", 0, "--at", 0.2, "--record", short)
    cut = tmp_path / "cut.replay"
    cut.write_bytes(anna.read_bytes()[:2000])
    damaged = rewritten(anna, lambda members: members.update(poses=b"1234"))
    for path, message in ((short, "no complete lap"), (cut, "not a replay"), (damaged, "is damaged")):
        with pytest.raises(InputError, match=message):
            SharedLap(path)


def test_a_shared_file_runs_no_code_and_names_no_files(anna, home, tmp_path):
    marker = tmp_path / "ran"

    class MakesMarker:
        def __reduce__(self):
            return marker.touch, ()

    car = tmp_path / "car.toml"
    car.write_bytes(catalog().cars["wrc"].read_bytes())

    def add_code(members):
        header = json.loads(members["replay.json"])
        header["level"] = str(home / "levels" / "sprint.toml")
        header["entrants"][-1]["car"] = str(car)
        members["replay.json"] = json.dumps(header)
        members["plugins/extra/__init__.py"] = f"open({str(marker)!r}, 'w')"

    lap = SharedLap(rewritten(anna, add_code))
    assert lap.car(Catalog()) is None
    assert Path(lap.level(Catalog()).id).parent == Path()
    for member in ("replay.json", "level.toml", "poses", "frames-1", "keyframes-1", "cars-1"):
        pickled = {member: pickle.dumps(MakesMarker())}
        with pytest.raises(InputError):
            SharedLap(rewritten(anna, lambda members, pickled=pickled: members.update(pickled)))
    assert not marker.exists()


@pytest.mark.parametrize("path", RELEASED_GHOSTS, ids=lambda path: path.stem)
def test_every_released_ghost_can_be_raced(path):
    lap = SharedLap(path)
    assert lap.is_on(lap.level(catalog()))
    assert lap.time == approx(lap.ghost.ends, abs=0.07)
