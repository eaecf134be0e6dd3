"""The car can be driven by someone with only keys, slow fingers and late eyes."""

import math
from itertools import pairwise

import pytest

from racer.race.ai.driver import AiDriver
from racer.race.ai.skills import SKILLS
from racer.race.rules import Rules
from racer.vehicle.constants import DT

from support.builders import build, catalog, level, plain, run_out, shipped_level, solo
from support.game_harness import RaceHarness
from support.keyboard_driver import KeyboardDriver, follow_the_road


@pytest.mark.parametrize("name", [name for name in catalog().levels if shipped_level(name).route])
def test_it_finishes_within_a_quarter_of_the_best_ai(name):
    track = shipped_level(name)
    best = run_out(solo(track, AiDriver(), 2, build(surface=track.main_surface))).competitors[0].finish_time
    driver = KeyboardDriver(track, Rules(2, 0))
    driver.play(follow_the_road(driver), lambda: driver.race.over)
    assert (
        driver.player.rescues == 0 and driver.player.wall_hits < 3 and driver.player.finish_time < 1.25 * best
    )
    assert driver.race.referee.jokers_due(driver.player) == []


def test_it_beats_easy_opponents_matches_medium_ones_and_loses_to_hard_ones():
    track = shipped_level("millpond")
    driver = KeyboardDriver(track, Rules(1, 0))
    driver.play(follow_the_road(driver), lambda: driver.race.over)

    def time(skill):
        return (
            run_out(solo(track, AiDriver(skill), 1, build(surface=track.main_surface)))
            .competitors[0]
            .finish_time
        )

    own = driver.player.finish_time
    assert time(min(SKILLS["hard"])) < own and 1.05 * own < time(max(SKILLS["easy"]))
    assert time(max(SKILLS["medium"])) < own < time(min(SKILLS["medium"]))


def test_it_holds_a_slide_on_gravel_and_recovers():
    driver = KeyboardDriver(plain("gravel"), speed=14)
    driver.hold_for(4.5, lambda frame: {"LEFT", "UP"})
    run = longest = 0
    for frame in driver.frames:
        run = run + 1 if 20 <= -math.degrees(frame["slip_angle"]) <= 40 else 0
        longest = max(longest, run)
    assert longest * 6 * DT >= 2
    driver.hold_for(2, lambda frame: {"UP"})
    last = driver.frames[-1]
    assert abs(last["slip_angle"]) < 0.05 and abs(last["yaw_rate"]) < 0.1 and last["speed"] > 14


@pytest.mark.parametrize("surface", ["tarmac", "gravel"])
def test_the_handbrake_turns_a_tighter_hairpin(surface):
    def turn(handbrake):
        driver = KeyboardDriver(plain(surface), speed=15)

        def wanted(frame):
            turned = frame["heading"] + 0.45 * frame["yaw_rate"]
            return (
                {"LEFT", "SPACE"}
                if handbrake and turned < 2.0
                else {"LEFT", "UP"}
                if turned < 3.0
                else {"UP"}
            )

        driver.hold_for(5 if handbrake else 12, wanted)
        return driver.frames

    frames = turn(handbrake=True)
    assert abs(frames[-1]["heading"] - math.pi) < 0.6 and frames[-1]["speed"] > 10
    across = [
        next(f["y"] for f in run if f["heading"] + f["slip_angle"] > 2.4)
        for run in (frames, turn(handbrake=False))
    ]
    assert across[0] < min(20, 0.6 * across[1])


def test_anti_lock_brakes_keep_the_steering():
    def swerve(assists):
        driver = KeyboardDriver(plain("gravel"), assists=assists, speed=25)
        driver.hold_for(2, lambda frame: {"LEFT", "DOWN"})
        return driver.frames[-1]["y"]

    assert swerve("arcade") > 2 * swerve("sim") > 0


def test_counter_steer_help_catches_a_rear_drive_car_that_would_spin():
    def deepest(assists):
        player = RaceHarness(plain("gravel"), car="classic", assists=assists)
        player.tap("G")
        player.hold(2, "UP")
        return max(abs(frame["slip_angle"]) for frame in player.hold(3, "UP", "LEFT"))

    assert deepest("arcade") < 0.8 and deepest("sim") > 1.2


@pytest.mark.parametrize("degrees", [5, 15, 25])
def test_a_brush_with_a_wall_costs_speed_without_pinning_or_spinning(degrees):
    player = RaceHarness(
        level(ground="tarmac", barriers=[{"points": [[-50, 4], [240, 4]]}]), assists="arcade"
    )
    player.screen.player.vehicle.place(0, 0, math.radians(degrees), 30)
    frames = player.hold(2.5, "UP")
    assert player.screen.player.wall_hits == 1
    assert min(after["speed"] - before["speed"] for before, after in pairwise(frames)) < -0.2
    assert min(frame["speed"] for frame in frames) > 20 and abs(frames[-1]["heading"]) < 0.5
