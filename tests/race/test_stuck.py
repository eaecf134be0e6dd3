"""The referee says when a driver is trying to move and getting nowhere."""

import math

import pytest
from pytest import approx

from racer.api import Controls
from racer.race.driver_interface import ScriptedDriver
from racer.race.rules import Rules
from racer.race.stuck_detector import StuckDetector
from racer.session.race_session import RaceSession
from racer.vehicle.constants import DT
from racer.vehicle.factory import make_parked

from support.builders import build, level, plain, solo

YARD = [[-40, -40], [40, -40], [40, 40], [-40, 40]]
FORWARDS, BACKWARDS = Controls(throttle=1.0), Controls(throttle=1.0, reverse=True)


def drive(session, seconds, controls):
    """Hold some controls. Returns the race's times at which the car was stuck."""
    race, times = session.race, []
    session.drivers[0] = ScriptedDriver(lambda time, competitor: controls)
    for _ in range(round(seconds / DT)):
        session.step()
        if race.frame(race.player)["stuck"]:
            times.append(race.time)
    return times


def at_wall(car="wrc", heading=0.0, countdown_s=0.0):
    """A car just short of a wall, facing it at a heading of 0."""
    spec = build(car=car)
    session = RaceSession.solo(
        level(ground="tarmac", arena=YARD), spec, ScriptedDriver(), Rules(None, countdown_s)
    )
    session.race.player.vehicle.place(39.7 - spec.body.length_m / 2, 0.0, heading)
    return session


@pytest.mark.parametrize("car", ["wrc", "hover"])
@pytest.mark.parametrize(("heading", "controls"), [(0.0, FORWARDS), (math.pi, BACKWARDS)])
def test_pushing_at_a_wall_is_stuck_after_two_seconds(car, heading, controls):
    times = drive(at_wall(car, heading), 4, controls)
    assert (times[0], times[-1]) == approx((2, 4), abs=0.1) and len(times) == approx(2 / DT, abs=12)


def test_rocking_at_a_wall_is_stuck_without_a_break():
    session, times = at_wall(), []
    for _ in range(5):
        times += drive(session, 0.8, FORWARDS) + drive(session, 0.3, BACKWARDS)
    assert times[0] < 3.0 and len(times) == approx((5.5 - times[0]) / DT, abs=2)


def test_it_clears_soon_after_the_car_backs_away():
    session = at_wall()
    drive(session, 3, FORWARDS)
    assert 3 < drive(session, 3, BACKWARDS)[-1] < 4.6


def test_it_clears_at_once_with_a_rescue_and_after_a_pause_with_no_throttle():
    session = at_wall()
    assert drive(session, 3, FORWARDS) and drive(session, 1, Controls(rescue=True)) == []
    session = at_wall()
    drive(session, 3, FORWARDS)
    assert drive(session, 5, Controls())[-1] == approx(6, abs=0.1)


@pytest.mark.parametrize(
    "controls",
    [Controls(), *(Controls(throttle=1.0, **{held: 1.0}) for held in ("brake", "handbrake", "clutch"))],
)
def test_a_parked_or_revving_car_is_not_stuck(controls):
    assert drive(at_wall(), 4, controls) == []


def test_the_countdown_does_not_count():
    assert drive(at_wall(countdown_s=3.0), 6, FORWARDS)[0] == approx(2, abs=0.1)


def test_a_car_that_has_finished_is_not_stuck():
    session = at_wall()
    assert drive(session, 3, FORWARDS)
    session.race.player.laps, session.race.player.finish_time = [3.0], 3.0
    drive(session, 0.1, FORWARDS)
    assert drive(session, 3, FORWARDS) == []


@pytest.mark.parametrize("surface", ["tarmac", "snow", "ice"])
@pytest.mark.parametrize("steer", [0.0, 1.0])
def test_pulling_away_and_doughnuts_are_not_stuck(surface, steer):
    session = solo(plain(surface), car=build(surface=surface))
    assert drive(session, 7, Controls(throttle=1.0, steer=steer)) == []
    vehicle = session.race.player.vehicle
    assert abs(vehicle.yaw_rate) > 0.3 if steer else vehicle.speed > 4


def test_a_loaded_state_is_stuck_at_the_same_moment():
    session = at_wall()
    drive(session, 1.5, FORWARDS)
    state = session.save_state()
    first = drive(session, 1, FORWARDS)
    session.load_state(state)
    assert first and drive(session, 1, FORWARDS) == first


def stuck_share(speed, yaw_rate=0.0, gear=1):
    """The share of 10 s at full throttle that is stuck, for a car whose `speed(time)` is given."""
    detector, step, stuck = StuckDetector(), 0.02, []
    car = make_parked(build())
    car.yaw_rate, car.controls, car.signals.gear = yaw_rate, FORWARDS, gear
    for tick in range(500):
        car.speed = car.vx = speed(tick * step)
        car.x, car.heading = car.x + car.vx * step, car.heading + yaw_rate * step
        detector.update(car, step)
        stuck.append(detector.stuck)
    return sum(stuck) / len(stuck)


@pytest.mark.parametrize(
    ("motion", "share"),
    [
        pytest.param({"speed": lambda time: 0.7}, 0.8, id="grinding along a wall"),
        pytest.param({"speed": lambda time: -1.5}, 0.8, id="slipping back down a climb"),
        pytest.param({"speed": lambda time: 2 * math.sin(4 * time)}, 0.78, id="rocking"),
        pytest.param({"speed": lambda time: 0.6 * time}, 0, id="gathering speed slowly"),
        pytest.param({"speed": lambda time: 1.5}, 0, id="climbing slowly"),
        pytest.param({"speed": lambda time: -1.5, "gear": -1}, 0, id="reversing with manual gears"),
        pytest.param({"speed": lambda time: -12.0}, 0, id="sliding backwards after a spin"),
        pytest.param({"speed": lambda time: 0.0, "yaw_rate": 1.5}, 0, id="spinning on the spot"),
    ],
)
def test_only_movement_that_gets_somewhere_counts(motion, share):
    assert stuck_share(**motion) == approx(share, rel=0.04)
