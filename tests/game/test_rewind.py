"""Rewinding, looping a corner, and what-if shadows, by the keys."""

import csv
import math

import pygame
import pytest
from pytest import approx

from racer.catalog.catalog import Catalog
from racer.game.activities.cup_race import CupRace
from racer.game.race.hold_guard import HOLD_S
from racer.game.race.race_screen import RaceScreen
from racer.race.ai.driver import AiDriver
from racer.race.rules import Rules
from racer.session.outputs import RaceOutputs
from racer.session.race_config import RaceConfig
from racer.session.rewind_history import HISTORY_S
from racer.session.telemetry_csv import csv_telemetry
from racer.vehicle.constants import DT

from support.builders import catalog, level, plain, ring, write_level, write_plugin
from support.game_harness import GameHarness, RaceHarness

SPRINT = level(route={"closed": False, "points": [[0, 0], [60, 0]]})


def rewind(game, seconds):
    game.send(pygame.KEYDOWN, "F")
    game.wait(seconds, 0.05)
    game.app.draw()
    game.send(pygame.KEYUP, "F")
    while game.screen.run.rewind.rewinding:
        game.app.update(DT / 100)


def hashes_until(game, time):
    """The session's hash at each second, as the autopilot drives on."""
    session, found = game.screen.run.session, {}
    while session.race.time < time:
        game.screen.run.tick()
        if session.race.ticks % 120 == 0:
            found[session.race.ticks] = session.state_hash()
    return found


@pytest.mark.long
@pytest.mark.parametrize(("car", "opponents"), [("hover", 0), ("wrc", 11)])
def test_a_rewind_over_a_lap_line_leaves_the_race_the_replay_and_the_telemetry_as_one_run(
    tmp_path, car, opponents
):
    game = GameHarness()
    config = RaceConfig(
        catalog=catalog(),
        level=level(route=ring(16), relief_m=0),
        car=car,
        rules=Rules(9, 0),
        opponents=opponents,
    )
    with csv_telemetry(tmp_path / "t.csv") as table:
        game.app.open(screen := RaceScreen(game.app, config, outputs=RaceOutputs(table)))
        session, player = screen.run.session, screen.player
        session.drivers[player.index], first = AiDriver(), {}
        while not player.laps:
            first |= hashes_until(game, session.race.time + 1)
        end = session.race.time
        before = session.recorder.replay()
        rewind(game, 1.2)
        assert 1.8 < end - session.race.time < 3.2 and player.laps == []
        again = hashes_until(game, end)
    assert len(again) >= 2 and again.items() <= first.items() and len(player.laps) == 1
    after = session.recorder.replay()
    assert after.poses[..., :3] == approx(before.poses[..., :3], abs=1e-4) and after.events == before.events
    with (tmp_path / "t.csv").open(newline="") as file:
        times = [float(row["time"]) for row in csv.DictReader(file)]
    assert times == approx([DT * tick for tick in range(1, session.race.ticks + 1)], abs=1e-4)


def test_a_rewind_undoes_a_rescue_and_keeps_the_reloaded_code(tmp_path):
    folder = write_plugin(tmp_path)
    game = RaceHarness(level(route=ring()), catalog=Catalog([folder], True), fits=["center=mine"])
    game.hold(2, "UP")
    game.tap("R")
    write_plugin(tmp_path, body="return DiffCommand(lock=0.75, capacity_nm=100)")
    assert game.hold(0.5)[-1]["center.lock"] == 0.75 and game.screen.player.rescues == 1
    rewind(game, 0.5)
    frame = game.hold(0.05, "UP")[-1]
    assert (game.screen.player.rescues, frame["center.lock"]) == (0, 0.75) and frame["speed"] > 5


@pytest.mark.slow
def test_it_goes_back_thirty_seconds_and_no_further():
    game = RaceHarness()
    hashes_until(game, HISTORY_S + 3)
    rewind(game, 9)
    assert 2 < game.screen.race.time <= 3


def test_a_rewound_time_trial_sets_no_record(home):
    write_level(home, length=60)
    game = GameHarness(Catalog())
    game.start("Time trial")
    game.hold(4.5, "UP")
    rewind(game, HOLD_S + 0.3)
    game.race_to_results()
    assert game.screen.activity.trial.no_record_reason == "rewound" and not (home / "records.toml").exists()


@pytest.mark.parametrize("rewound", [False, True])
def test_a_rewound_round_scores_no_points(rewound):
    scored = []
    game = RaceHarness(SPRINT, Rules(1, 0), 1, activity=CupRace(scored.extend))
    game.hold(1, "UP")
    rewind(game, HOLD_S + 0.2 if rewound else 0.2)
    game.race_to_results()
    game.app.close()
    assert sorted(row.player for row in scored) == ([False] if rewound else [False, True])


def test_a_finished_race_cannot_be_rewound():
    game = RaceHarness(SPRINT, Rules(1, 0))
    game.race_to_results()
    rewind(game, 1)
    assert game.screen.player.finish_time and not game.screen.run.rewind.used


def corner(**more):
    game = RaceHarness(plain("gravel"), **more)
    game.hold(2, "UP")
    game.hold(1.5, "UP", "LEFT")
    return game


def passes(game, count=1):
    loop = game.screen.run.rewind.loop
    wanted = loop.passes + count
    while loop.passes < wanted:
        game.app.update(0.1)
    return loop.result


def test_a_loop_repeats_exactly_until_the_car_is_changed_and_one_key_takes_the_wheel():
    game = corner()
    game.tap("K")
    same = passes(game, 2)
    assert (same.apart_m, same.exit_speed, same.peak_slip) == (0, 0, 0)
    game.wait(1)
    game.screen.running.tuning.fit("center", "open")
    game.wait(0.1)
    assert game.screen.race.time < 0.2
    changed = passes(game)
    game.app.draw()
    assert changed.apart_m > 2 and changed == passes(game)
    assert game.screen.run.rewind.loop.names() == ("open", "wrc_active")
    game.tap("K")
    assert game.hold(0.5, "RIGHT")[-1]["steer"] == -1 and game.screen.run.rewind.loop is None


def test_a_loop_can_begin_where_a_rewind_has_reached():
    game = corner()
    end = game.screen.race.ticks
    game.send(pygame.KEYDOWN, "F")
    game.wait(0.7, 0.05)
    game.tap("K")
    game.wait(0.3)
    original = game.screen.run.rewind.loop.original
    assert original.start.tick + len(original.ticks) == end and 1.2 < len(original.ticks) * DT < 1.8


def test_a_loop_gives_the_time_that_a_slower_car_loses():
    """A car that takes t to go as far as the original did in t0 has lost t - t0."""
    game = RaceHarness(level(route={"closed": False, "points": [[0, 0], [400, 0]]}, relief_m=0))
    frames = game.hold(3, "UP")
    game.tap("K")
    game.screen.running.tuning.set("car", "mass_kg", 2500)
    game.app.update(DT * 2)
    reached = game.hold(2.95)[-1]["distance"]
    took = next(frame["time"] for frame in frames if frame["distance"] >= reached)
    assert passes(game).time_s == approx(3 - took, abs=0.08) and 3 - took > 0.3


@pytest.mark.slow
def test_each_shadow_goes_where_the_car_would_with_its_parts():
    def end(fits=(), shadows=False):
        game = RaceHarness(plain("gravel"), fits=fits, assists="sim")
        game.screen.player.vehicle.place(0, 0, 0, 15)
        game.tap("G", *"0"[:shadows])
        game.hold(1, "LEFT")
        game.hold(2, "UP", "LEFT")
        game.app.draw()
        cars = {shadow.name: shadow.vehicle for shadow in game.screen.run.shadows.cars}
        return {name: (car.x, car.y) for name, car in (cars | {"": game.screen.player.vehicle}).items()}

    shadows = end(["rear=open"], shadows=True)
    assert shadows[""] == end(["rear=open"])[""] and math.dist(shadows["open"], shadows["locked"]) > 0.5
    for name, fits in (
        ("open", ["rear=open", "center=open"]),
        ("locked", ["rear=open", "center=spool"]),
        ("setup B", []),
    ):
        assert math.dist(shadows[name], end(fits)[""]) < 0.05
