"""Slopes, banking, bumps and jumps."""

import math
from itertools import pairwise

import pytest
from pytest import approx

from racer.api import WHEELS

from support.builders import VehicleRig, build, level, mean, plain, ring

COASTING = ("car.drag_area_m2=0", "car.rolling_resistance=0")
JUMP = plain(heights=[{"shape": "ramp", "center": [30, 0], "length_m": 30, "height_m": 3, "back_m": 1}])


def test_a_jump_is_a_parabola_with_no_grip():
    rig = VehicleRig(build(*COASTING), JUMP, speed=30)
    frames = rig.run(1.7, clutch=1)
    assert frames[-1]["airborne"]
    flight = rig.run(0.6, steer=1, throttle=1, brake=0.2)
    heights = [frame["z"] for frame in flight[::24]]
    assert (heights[0] - 2 * heights[1] + heights[2]) / 0.2**2 == approx(-9.81)
    for frame in flight:
        assert all(
            frame[f"{w}.load_n"] == frame[f"{w}.force_x_n"] == frame[f"{w}.force_y_n"] == 0 for w in WHEELS
        )
        assert (frame["speed"], frame["heading"]) == approx((flight[0]["speed"], 0))


def test_it_leaves_a_ramp_at_the_ramps_angle_and_lands_without_a_bounce():
    frames = VehicleRig(build(*COASTING), JUMP, speed=30).run(5, clutch=1)
    speed = math.sqrt(30**2 - 2 * 9.81 * 3)
    assert max(frame["z"] for frame in frames) == approx(3 + (0.1 * speed) ** 2 / (2 * 9.81), abs=0.2)
    flying = [frame["airborne"] for frame in frames if frame["x"] > 40]
    assert sum(after > before for before, after in pairwise(flying)) == 1
    assert (frames[-1]["z"], frames[-1]["pitch"]) == approx((0, 0), abs=0.005)


def test_a_hill_trades_speed_for_height():
    hill = plain(
        heights=[{"shape": "hill", "center": [80, 0], "length_m": 150, "width_m": 2000, "height_m": 8}]
    )
    frames = VehicleRig(build(*COASTING), hill, speed=18).run(12, clutch=1)
    spinning = 1 + 4 * 1.3 / 0.32**2 / 1350
    assert min(frame["speed"] for frame in frames) == approx(
        math.sqrt(18**2 - 2 * 9.81 * 8 / spinning), rel=0.01
    )
    assert frames[-1]["speed"] == approx(18, rel=0.01)


@pytest.mark.parametrize("degrees", [10, 25])
def test_at_its_design_speed_a_banked_turn_needs_no_side_grip(degrees):
    points = [{"x": x, "y": y, "bank_deg": degrees} for x, y in ring(80)["points"]]
    speed = math.sqrt(9.81 * 80 * math.tan(math.radians(degrees)))
    rig = VehicleRig(
        build(*COASTING), level(route={"points": points, "width_m": 20}), speed, (80, 0), math.pi / 2
    )
    rig.car.body.spin = speed / 80
    frames = rig.run(3, clutch=1, angle=2.57 / 80)[120:]
    assert abs(sum(mean(frames, f"{wheel}.force_y_n") for wheel in WHEELS)) < 0.02 * 1350 * 9.81
    assert math.hypot(frames[-1]["x"], frames[-1]["y"]) == approx(80, abs=0.7)


def test_bumps_lengthen_a_stop():
    washboard = [{"shape": "bumps", "center": [40, 0], "length_m": 70, "height_m": 0.3, "spacing_m": 5}]
    smooth, rough = (
        VehicleRig(build(), plain(heights=h), 28).run(6, brake=0.7)[-1]["x"] for h in ([], washboard)
    )
    assert rough > 1.05 * smooth


@pytest.mark.parametrize("fall_speed", [15.0, 40.0])
def test_a_body_that_the_springs_cannot_stop_lands_on_its_floor(fall_speed):
    rig = VehicleRig(build())
    rig.car.climb = -fall_speed
    frames = rig.run(4)
    assert min(frame["z"] for frame in frames) == approx(-0.5)
    assert frames[-1]["z"] == approx(0, abs=0.005)
