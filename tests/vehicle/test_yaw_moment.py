"""The yaw moment channels, against closed forms."""

from math import cos, sin

import pytest
from pytest import approx

from support.builders import VehicleRig, build, fixed_clutch, with_part

OPEN = ("center=open", "front=open", "rear=open")
ANGLE = 0.25


def corner(car, **controls):
    """The last frame of a gentle left turn, in which every weak clutch slips."""
    return VehicleRig(car, speed=8.0).run(0.8, angle=ANGLE, **{"throttle": 0.15, **controls})[-1]


def to_front(body):
    return body.wheelbase_m * (1 - body.front_weight)


def test_open_differentials_make_none_even_under_the_brakes():
    assert corner(build(*OPEN), brake=0.2, handbrake=0.5)["yaw_moment.total_nm"] == 0


@pytest.mark.parametrize("position", ["center", "front", "rear"])
def test_a_slipping_clutch_resists_a_turn_by_its_capacity_times_its_lever(position):
    car = with_part(build(*OPEN), position, fixed_clutch(10.0))
    frame, body = corner(car), car.body
    lever = {
        "rear": body.track_m,
        "front": body.track_m * cos(ANGLE),
        "center": body.final_drive * to_front(body) * sin(ANGLE),
    }[position]
    assert frame["yaw_rate"] > 0.3
    assert frame[f"yaw_moment.{position}_nm"] == approx(-10.0 * lever / body.wheel_radius_m)
    assert frame["yaw_moment.total_nm"] == frame[f"yaw_moment.{position}_nm"]


def test_a_differentials_brake_counts_and_the_drivers_does_not():
    car = with_part(build(*OPEN), "rear", fixed_clutch(0.0, brake_first_nm=80.0))
    expected = 80.0 * car.body.track_m / 2 / car.body.wheel_radius_m
    assert corner(car, brake=0.05)["yaw_moment.rear_nm"] == approx(expected)


def test_the_total_is_the_moment_of_the_wheels_torques_less_that_of_open_differentials():
    car = build("front=vectoring", "rear=vectoring")
    frame, body = corner(car, throttle=0.5), car.body
    share, drive = frame["center.split"], frame["center.input_nm"] * body.final_drive
    fl, fr, rl, rr = (frame[f"{wheel}.torque_nm"] for wheel in ("fl", "fr", "rl", "rr"))
    sideways = (fl + fr - share * drive) * to_front(body) * sin(frame["steer_angle"])
    lengthwise = ((fr - fl) * cos(frame["steer_angle"]) + rr - rl) * body.track_m / 2
    assert frame["yaw_moment.total_nm"] == approx((sideways + lengthwise) / body.wheel_radius_m)
    assert frame["yaw_moment.rear_nm"] > 500


def test_the_tyres_really_make_that_moment():
    car = with_part(build(*OPEN), "rear", fixed_clutch(40.0))
    frame = corner(car)
    tyres = (frame["rr.force_x_n"] - frame["rl.force_x_n"]) * car.body.track_m / 2
    assert frame["yaw_moment.rear_nm"] == approx(tyres, rel=0.03)
