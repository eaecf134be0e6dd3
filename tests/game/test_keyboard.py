import pygame
import pytest
from pytest import approx

from racer.vehicle.constants import DT

from support.builders import mean
from support.game_harness import RaceHarness


@pytest.mark.parametrize(("key", "side"), [("LEFT", 1), ("A", 1), ("RIGHT", -1), ("D", -1)])
def test_steering_ramps_in_a_quarter_second_and_back_in_a_tenth(key, side):
    player = RaceHarness()
    on = [side * frame["steer"] for frame in player.hold(0.4, key)]
    off = [side * frame["steer"] for frame in player.hold(0.2)]
    assert on.index(1) * DT == approx(0.25, abs=2 * DT)
    assert off.index(0) * DT == approx(0.1, abs=2 * DT)


def test_pedals_ramp_and_shift_holds_half():
    player = RaceHarness()
    frames = player.hold(0.5, "W")
    assert 0 < frames[3]["throttle"] < 0.5 and frames[-1]["throttle"] == 1
    frame = player.hold(0.3, "UP", "DOWN", "LSHIFT")[-1]
    assert (frame["throttle"], frame["brake"]) == (0.5, 0.5)


def test_letting_go_of_one_of_two_keys_leaves_the_other_held():
    player = RaceHarness()
    player.send(pygame.KEYDOWN, "UP")
    player.hold(0.3, "W", "DOWN")
    frame = player.hold(0.3)[-1]
    assert (frame["throttle"], frame["brake"]) == (1, 0)


def test_holding_brake_stops_and_then_reverses():
    player = RaceHarness()
    player.hold(1, "UP")
    frames = player.hold(3, "DOWN")
    assert all(frame["speed"] < 0.6 for frame in frames if frame["reverse"])
    assert frames[-1]["speed"] < -5 and frames[-1]["gear"] == -1
    player.hold(0.3)
    assert player.hold(0.3, "DOWN")[-1]["throttle"] == 1
    assert player.hold(4, "UP")[-1]["speed"] > 5


def test_the_lever_takes_over_the_gears_until_g():
    player = RaceHarness()
    player.tap("E")
    assert player.hold(1)[-1]["gear"] == 2
    player.tap("G")
    assert player.hold(1)[-1]["gear"] == 1


def test_with_keys_alone_airflow_and_linear_differ():
    airflow, linear = (
        RaceHarness(fits=[f"throttle={part}"]).hold(3, "UP", "LSHIFT")[60:] for part in ("airflow", "linear")
    )
    assert mean(linear, "throttle.demand") == 0.5
    assert mean(airflow, "throttle.demand") > 0.65
    assert airflow[-1]["speed"] > 1.3 * linear[-1]["speed"]
