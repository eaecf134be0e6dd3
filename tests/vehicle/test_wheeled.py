"""The whole car, in physical situations."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from racer.api import WHEELS
from racer.vehicle.constants import DT
from racer.vehicle.shipped_tyres import grips, tyre_kinds
from racer.vehicle.tyre_slip_curve import Grip, friction_per_slip

from support.builders import ROUND_TYRES, VehicleRig, build, mean, plain

FINE = DT / 16


def slope(grade, surface="gravel"):
    """Ground that rises to the east."""
    ramp = {"shape": "ramp", "center": [0, 0], "length_m": 400, "height_m": 400 * grade}
    return plain(surface, heights=[ramp])


@pytest.mark.parametrize("car", ["wrc", "hover"])
def test_controls_past_their_stops_are_held_there_and_nan_is_let_go(car):
    wild = VehicleRig(build(car=car)).run(1, throttle=7.0, steer=-math.inf, brake=math.nan, handbrake=-2.0)
    assert dict(wild[-1]) == dict(VehicleRig(build(car=car)).run(1, throttle=1.0, steer=-1.0)[-1])


def test_friction_rises_to_its_peak_and_falls_to_sliding():
    grip = Grip(1.2, 0.8, 0.1, 1.2, 0.1)
    friction = [slip * friction_per_slip(grip, slip) for slip in (0, 0.05, 0.1, 0.3, 100)]
    assert friction == approx([0, 0.9, 1.2, 1.0, 0.8], abs=1e-4)


@pytest.mark.parametrize("kind", tyre_kinds())
def test_every_tyre_keeps_the_order_of_the_surfaces(kind):
    peaks = [grip.peak for grip in grips(kind)]
    assert peaks == sorted(peaks, reverse=True)


moves = st.fixed_dictionaries(
    {name: st.sampled_from([0.0, 0.0, 0.5, 1.0]) for name in ("throttle", "brake", "handbrake", "clutch")}
    | {"steer": st.floats(-1, 1), "reverse": st.booleans()}
)


@settings(max_examples=25)
@given(
    st.sampled_from(["rally", "gravel"]),
    st.sampled_from(["tarmac", "gravel", "ice"]),
    st.floats(0, 50),
    st.lists(moves, min_size=3, max_size=6),
)
def test_tyres_and_clutches_stay_within_their_limits(kind, surface, speed, script):
    rig = VehicleRig(build(*ROUND_TYRES, f"car.tyres={kind}"), plain(surface), speed)
    # A directional tyre has 8% more friction with no load on it.
    peaks = {"rally": (1.35, 0.94, 0.30), "gravel": (1.08 * 1.18, 1.08, 1.08 * 0.24)}[kind]
    peak = peaks[["tarmac", "gravel", "ice"].index(surface)]
    for frame in (frame for controls in script for frame in rig.run(0.4, **controls)):
        assert all(map(math.isfinite, frame.values()))
        for wheel, scale in zip(WHEELS, (1, 1, 1.16, 1.16), strict=True):
            force = math.hypot(frame[f"{wheel}.force_x_n"], frame[f"{wheel}.force_y_n"])
            assert force <= scale * peak * frame[f"{wheel}.load_n"] + 1e-6
        for diff in ("center", "front", "rear"):
            assert abs(frame[f"{diff}.clutch_nm"]) <= frame[f"{diff}.capacity_nm"] + 1e-6


@pytest.mark.parametrize("grade", [0, 0.1])
@pytest.mark.parametrize("heading", [0, 45, 90, 180])
def test_a_braked_car_stays_still(grade, heading):
    rig = VehicleRig(build(), slope(grade), heading=math.radians(heading))
    settled = rig.run(2, brake=1)[-1]
    later = rig.run(6, brake=1)[-1]
    assert math.hypot(settled["x"], settled["y"]) < 0.02
    assert math.hypot(later["x"] - settled["x"], later["y"] - settled["y"]) < 1e-4
    assert later["heading"] == approx(settled["heading"], abs=1e-5)


def test_a_light_car_does_not_shake_at_rest():
    rig = VehicleRig(build("car.mass_kg=400", "car.yaw_inertia_kg_m2=200"), speed=3)
    rig.run(2, brake=1, steer=1)
    assert max(abs(frame["yaw_rate"]) for frame in rig.run(1, brake=1, steer=1)) < 1e-4


def test_a_free_car_rolls_down_a_slope_as_gravity_says():
    rig = VehicleRig(build("car.rolling_resistance=0", "car.drag_area_m2=0"), slope(0.1, "tarmac"))
    frames = rig.run(3, clutch=1)
    spinning_mass = 4 * 1.3 / 0.32**2
    expected = 9.81 * 0.1 / (1 + 0.1**2) * 1350 / (1350 + spinning_mass)
    assert frames[119]["speed"] - frames[239]["speed"] == approx(expected, rel=0.02)


def test_weight_transfer_matches_the_closed_forms():
    frames = VehicleRig(build("car.drag_area_m2=0", "car.cog_height_m=0.5"), speed=30).run(
        2, brake=0.4, clutch=1
    )[-30:]
    moved = -1350 * mean(frames, "accel_x") * 0.5 / 2.57
    assert mean(frames, "fl.load_n") + mean(frames, "fr.load_n") == approx(
        0.6 * 1350 * 9.81 + moved, rel=0.01
    )
    frames = VehicleRig(build("car.drag_area_m2=0", "car.cog_height_m=0.5"), speed=20).run(
        3, angle=0.05, clutch=1
    )[-30:]
    outer = mean(frames, "fr.load_n") + mean(frames, "rr.load_n")
    assert outer - 1350 * 9.81 / 2 == approx(1350 * mean(frames, "accel_y") * 0.5 / 1.6, rel=0.02)


def test_drag_follows_the_square_of_speed():
    frame = VehicleRig(build("car.rolling_resistance=0"), speed=50).run(0.5, clutch=1)[-1]
    expected = 0.5 * 1.2 * 0.85 * frame["speed"] ** 2 / (1350 + 4 * 1.3 / 0.32**2)
    assert -frame["accel_x"] == approx(expected, rel=0.01)


@pytest.mark.parametrize("surface", ["tarmac", "gravel", "ice"])
@pytest.mark.parametrize("centre", ["spool", "open"])
def test_a_clutch_dump_agrees_with_a_1920_hz_run(surface, centre):
    def launch(dt):
        rig = VehicleRig(build(f"center={centre}"), plain(surface), dt=dt)
        assert rig.run(0.6, throttle=1, clutch=1)[-1]["rpm"] > 7000
        return rig.run(1, throttle=1)[-1]["speed"]

    assert launch(DT) == approx(launch(FINE), rel=0.05)


@pytest.mark.parametrize("surface", ["tarmac", "gravel"])
@pytest.mark.parametrize(
    ("centre", "tolerance"), [(["center=spool"], 0.03), (["center=open", "center.split=0.3"], 0.08)]
)
def test_a_power_slide_agrees_with_a_1920_hz_run(surface, centre, tolerance):
    coarse, fine = (
        VehicleRig(build(*centre), plain(surface), 15, dt=dt).run(2, throttle=1, angle=0.25)
        for dt in (DT, FINE)
    )
    assert min(frame["slip_angle"] for frame in fine) < -0.25, "it should really slide"
    assert coarse[-1]["heading"] == approx(fine[-1]["heading"], rel=tolerance)


def test_there_is_more_lock_into_a_slide_than_away_from_it():
    rig = VehicleRig(build(*ROUND_TYRES), plain("gravel"), 25)
    straight = rig.car.steering_range()
    assert rig.run(0.7, steer=1, handbrake=1)[-1]["slip_angle"] < -0.4
    right, left = rig.car.steering_range()
    assert straight[0] == -straight[1] and right < 3 * straight[0] and 0 < left < -right


def test_the_rev_limiter_holds():
    assert max(frame["rpm"] for frame in VehicleRig(build()).run(2, throttle=1, clutch=1)) < 7550


def test_an_engine_that_is_dragged_far_past_its_limit_is_told_twice_the_limit():
    rig = VehicleRig(build("engine=sine_engine", "engine.braking_exponent=4", "engine.max_braking_nm=-400"))
    rig.car.driveline.engine_speed = 5000.0
    frame = rig.run(DT, clutch=1)[-1]
    assert (
        frame["engine.closed_torque_nm"] == approx(2**4 * (-400 + 10) - 10)
        and not rig.car.hosts["engine"].failed
    )


@pytest.mark.parametrize("tyres", ["auto", "rally"])
def test_a_heavy_car_with_the_least_yaw_inertia_does_not_chatter(tyres):
    car = build("car.mass_kg=4000", "car.yaw_inertia_kg_m2=200", f"car.tyres={tyres}")
    rates = [frame["yaw_rate"] for frame in VehicleRig(car, speed=10).run(3.5, steer=0.3, brake=1)]
    kinks = [(b - a) * (c - b) < -1e-8 for a, b, c in zip(rates, rates[1:], rates[2:], strict=False)]
    assert sum(kinks) < 30 and abs(rates[-1]) < 1e-4
