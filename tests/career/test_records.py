from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest

from racer.career.records import Record, Records
from racer.catalog.fingerprint import HANDLING_VERSION, level_fingerprint
from racer.game.screens.wins.replay_list import ReplayList
from racer.replay.replay_file import SUFFIX, save_replay

from support.builders import level, ring, solo
from support.game_harness import GameHarness


class Killed(BaseException):
    pass


@pytest.fixture(scope="module")
def lap():
    return solo(level(route=ring())).record().replay()


def keep(lap, time, with_ghost=True):
    record = Record(
        level=lap.level.id,
        layout=level_fingerprint(lap.level),
        car="car",
        spec="",
        handling=HANDLING_VERSION,
        time=time,
    )
    Records(pytest.fail).keep(record, replace(lap, seed=time) if with_ghost else None)


def on_disk(lap):
    records = Records(pytest.fail)
    (record,) = records.on(lap.level)
    return record.time, records.ghost(record).seed


@pytest.mark.parametrize("files_saved", [0, 1])
def test_a_kill_between_the_files_leaves_a_record_with_its_own_ghost(lap, home, monkeypatch, files_saved):
    keep(lap, 50)
    real, calls = Path.replace, count()

    def dying(draft, target):
        if next(calls) == files_saved:
            raise Killed
        real(draft, target)

    monkeypatch.setattr(Path, "replace", dying)
    with pytest.raises(Killed):
        keep(lap, 40)
    assert on_disk(lap) == (50, 50)
    keep(lap, 45)
    assert on_disk(lap) == (45, 45) and len(list((home / "ghosts").iterdir())) == 1


def test_a_slower_lap_changes_nothing_and_one_too_long_to_record_keeps_the_old_ghost(lap, home):
    keep(lap, 50)
    keep(lap, 60)
    assert on_disk(lap) == (50, 50) and len(list((home / "ghosts").iterdir())) == 1
    keep(lap, 40, with_ghost=False)
    assert on_disk(lap) == (40, 50)


def test_a_replay_that_was_being_saved_at_a_kill_is_not_listed(lap, home):
    save_replay(lap, home / "replays" / f"a{SUFFIX}")
    (home / "replays" / f".b.123.draft{SUFFIX}").write_bytes(b"PK")
    assert [item.label for item in ReplayList(GameHarness().app).menu.items] == [lap.level.name]
