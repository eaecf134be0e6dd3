from pathlib import Path

import pytest
from pytest import approx

from racer.files.errors import InputError
from racer.files.toml_document import TomlDocument
from racer.replay.lap_file import check_level, choose_lap, complete_laps, read_lap
from racer.replay.replay_file import read_replay
from racer.track.reversed_level import ReversedLevel

from support.builders import level, ring
from support.laps import driven

HOMES = sorted((Path(__file__).parents[1] / "release").glob("*/home"))


def test_a_replays_laps_have_the_referees_times_and_so_do_their_ghosts():
    replay = driven(laps=2)
    laps = complete_laps(replay)
    assert [lap.number for lap in laps] == [1, 2]
    assert [lap.time for lap in laps] == approx(replay.results[0].laps, abs=1e-3)
    assert [lap.started for lap in laps] == approx([0, laps[0].time], abs=1e-3)
    assert [choose_lap(lap.ghost()).time for lap in laps] == approx([lap.time for lap in laps], abs=1e-3)
    assert choose_lap(replay).number == 2
    with pytest.raises(InputError, match="no complete lap 3; it has 1, 2"):
        choose_lap(replay, 3)


@pytest.mark.parametrize("home", HOMES, ids=lambda home: home.parent.name)
def test_released_ghosts_and_replays_give_their_laps(home):
    records = [record["time"] for record in TomlDocument.read(home / "records.toml").data["records"]]
    for path in (home / "ghosts").iterdir():
        assert approx(read_lap(path).time, abs=1e-3) in records
    finished = home / "replays" / "hover.replay"
    assert read_lap(finished).time == approx(read_replay(finished).results[0].laps[0], abs=1e-3)
    with pytest.raises(InputError, match=r"crash.replay: this replay has no complete lap"):
        read_lap(home / "replays" / "crash.replay")


def test_a_lap_belongs_only_to_its_own_road_and_direction():
    lap = choose_lap(driven(laps=2))
    own = lap.replay.level
    check_level(lap, level(**own.written.model_dump(exclude_unset=True) | {"name": "Renamed"}))
    with pytest.raises(InputError, match="runs the other way"):
        check_level(lap, ReversedLevel(own))
    other = level(route=ring(70))
    with pytest.raises(InputError, match="was edited"):
        check_level(lap, other)
    other.id = "elsewhere"
    with pytest.raises(InputError, match="a different level"):
        check_level(lap, other)
