"""ABS, traction control and stability control, each against the same car without it."""

from itertools import pairwise
from math import degrees, dist, sin, tau

import pytest
from pytest import approx

from racer.api import Controls
from racer.testing import drive


def stop(car, steer, *fits):
    """The length of a panic stop from 100 km/h, with brakes that lock every wheel, and how far it turned."""
    frames = drive(2.6, car=car, fit=fits, set=["car.brake_nm=12000"], speed=100 / 3.6, brake=1, steer=steer)
    assert frames[-1]["ground_speed"] < 0.1
    path = [(frame["x"], frame["y"]) for frame in frames]
    return sum(dist(a, b) for a, b in pairwise(path)), path[-1][1]


@pytest.mark.parametrize("car", ["wrc", "classic", "electric"])
def test_abs_stops_shorter_than_locked_wheels_and_still_steers(car):
    (locked_m, locked_aside), (abs_m, abs_aside) = stop(car, 0.3), stop(car, 0.3, "controller=abs")
    assert abs_m < 0.96 * locked_m and abs(locked_aside) < 0.1 and abs_aside > 2


def lane_change(frame):
    """A steer to the left and a longer one to the right, at 0.47 Hz with a dwell of 0.5 s."""
    time, period = frame["time"], 1.5 / 0.7
    time -= min(0.5, max(0.0, time - 0.75 * period))
    return Controls(steer=sin(tau * time / period) if time < period else 0.0)


@pytest.mark.parametrize("car", ["wrc", "front_drive", "electric"])
def test_stability_control_saves_a_lane_change_that_spins(car):
    spun, saved = (
        drive(4, lane_change, car=car, fit=fits, surface="snow", speed=33)
        for fits in ([], ["controller=stability_control"])
    )
    assert degrees(spun[-1]["heading"]) < -90
    assert max(abs(degrees(frame["slip_angle"])) for frame in saved) < 16
    assert abs(degrees(saved[-1]["heading"])) < 15 and max(frame["y"] for frame in saved) > 3


def test_stability_control_leaves_an_ordinary_bend_alone():
    def turn_in(frame):
        return Controls(steer=0.4 * min(1, frame["time"]), throttle=0.2)

    frames = drive(2, turn_in, fit=["controller=stability_control"], speed=20)
    assert max(frame["controller.effort"] for frame in frames) == 0


@pytest.mark.parametrize("car", ["classic", "front_drive"])
def test_traction_control_holds_wheelspin_near_its_setting(car):
    free, held = (
        drive(2.2, car=car, fit=fits, surface="snow", throttle=1)[-1]
        for fits in ([], ["controller=traction_control"])
    )
    driven = "rl.slip" if car == "classic" else "fl.slip"
    assert free[driven] > 0.9 and held["controller.spin"] == approx(0.25, abs=0.1)


def test_launch_control_holds_the_revs_and_leaves_sooner_on_tarmac():
    def launch(frame):
        return Controls(throttle=1, brake=float(frame["time"] < 1))

    idle, held = (drive(3, launch, fit=fits) for fits in ([], ["controller=traction_control"]))
    assert held[110]["rpm"] == approx(4500, rel=0.05) and held[110]["x"] == approx(0, abs=0.001)
    assert held[-1]["x"] > idle[-1]["x"] + 0.5
