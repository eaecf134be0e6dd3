"""The directional tyre, against its formulas and against closed forms for a whole car."""

import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from racer.track.surfaces import surfaces
from racer.vehicle.shipped_tyres import grips
from racer.vehicle.tyre_slip_curve import Grip, friction_per_slips, load_factor

from support.builders import VehicleRig, build, mean, plain

TYRE = Grip(1.0, 0.9, 0.6, 0.8, 0.3, sharpness=2.0, load_sensitivity=0.1, directional=True)
SHIPPED = [grip for kind in ("gravel", "tarmac", "snow") for grip in grips(kind)]


def friction(grip, along, across):
    per_along, per_across = friction_per_slips(grip, along, across)
    return per_along * along, per_across * across


@pytest.mark.parametrize(
    ("slips", "expected"),
    [
        ((0.3, 0), (0.8, 0)),
        ((0, 0.6), (0, 1.0)),
        ((0.15, 0), (0.6, 0)),
        ((0, -0.3), (0, -0.75)),
        # t = hypot(0.6, 0.8) = 1, so it is on the friction ellipse.
        ((0.18, 0.48), (0.48, 0.8)),
        # At three times the peak's slip it is half way down to sliding.
        ((0, 1.8), (0, 0.95)),
    ],
)
def test_worked_values(slips, expected):
    assert friction(TYRE, *slips) == approx(expected)


@given(st.sampled_from(SHIPPED), st.floats(-30, 30), st.floats(-30, 30))
def test_force_opposes_the_sliding_stays_in_its_ellipse_and_has_no_step(grip, along, across):
    x, y = friction(grip, along, across)
    assert x * along >= 0 and y * across >= 0
    assert math.hypot(x / grip.peak_along, y / grip.peak) <= 1 + 1e-9
    assert friction(grip, along + 1e-6, across - 1e-6) == approx((x, y), abs=1e-4)


@given(st.sampled_from(SHIPPED), st.floats(0, math.tau))
def test_force_has_no_step_at_the_peak(grip, angle):
    along, across = grip.peak_slip_along * math.cos(angle), grip.peak_slip * math.sin(angle)
    assert friction(grip, 0.9999 * along, 0.9999 * across) == approx(
        friction(grip, 1.0001 * along, 1.0001 * across), abs=1e-3
    )


def test_far_past_the_peak_force_opposes_the_true_sliding():
    x, y = friction(replace(TYRE, peak_along=1.0), 20, 10)
    assert (x / y, math.hypot(x, y)) == approx((2, 0.9), rel=0.01)


def test_friction_falls_with_load():
    assert [load_factor(TYRE, ratio) for ratio in (0, 1, 2, 12)] == approx([1.1, 1, 0.9, 0.6])


def test_loose_ground_grips_best_well_sideways_and_tarmac_nearly_straight():
    peaks = {
        name: math.degrees(math.atan(grips("gravel")[s.index].peak_slip)) for name, s in surfaces().items()
    }
    assert min(peaks["gravel"], peaks["dirt"], peaks["snow"]) > 28 and peaks["tarmac"] < 11


@pytest.mark.parametrize(("surface", "kind"), [("wet", "tarmac"), ("dirt", "gravel"), ("ice", "snow")])
def test_auto_fits_the_kind_that_is_best_on_the_surface(surface, kind):
    assert build(surface=surface).tyres.kind == kind
    assert (
        max(("gravel", "tarmac", "snow"), key=lambda name: grips(name)[surfaces()[surface].index].peak)
        == kind
    )
    assert build("car.tyres=studded", surface=surface).tyres.kind == "studded"


PLAIN_CAR = (
    *("car.front_grip=1", "car.rear_grip=1", "car.front_stiffness=1", "car.rear_stiffness=1"),
    *("car.cog_height_m=0.1", "car.drag_area_m2=0", "car.rolling_resistance=0", "car.front_weight=0.5"),
    *("center=open", "front=open", "rear=open"),
)


@pytest.mark.parametrize("surface", ["gravel", "tarmac"])
def test_a_coasting_turn_has_the_rear_slip_angle_of_the_curve(surface):
    """Each axle gives a / g of its load, so its slip is peak_slip (1 - (1 - a / mu g)^(1 / sharpness))."""
    rig = VehicleRig(build(*PLAIN_CAR, surface=surface), plain(surface), speed=18)
    frames = rig.run(3, angle=0.035, clutch=1)[-30:]
    grip, use = rig.car.wheels[2].grip, mean(frames, "accel_y") / 9.81
    expected = grip.peak_slip * (1 - (1 - use / grip.peak) ** (1 / grip.sharpness))
    assert use > 0.3 and -math.tan(mean(frames, "rl.slip_angle")) == approx(expected, rel=0.04)


def test_a_car_with_locked_wheels_slows_at_the_sliding_friction_whatever_its_steering():
    rig = VehicleRig(build(*PLAIN_CAR, "car.brake_nm=20000", "car.brake_bias=0.5"), speed=30)
    frames = rig.run(1, angle=0.1, brake=1, clutch=1)[60:]
    grip = rig.car.wheels[0].grip
    locked = grip.slide + (grip.peak - grip.slide) / (1 + 0.25 * (1 / grip.peak_slip_along - 1) ** 2)
    assert -mean(frames, "accel_x") == approx(9.81 * locked, rel=0.01) and abs(mean(frames, "accel_y")) < 0.05
