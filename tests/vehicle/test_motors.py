"""Motors and the battery, against closed forms."""

from math import exp

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from racer.api import WHEELS, Controls, MotorCommand
from racer.files.errors import InputError
from racer.vehicle.constants import DT

from support.builders import VehicleRig, build, mean, with_part

LOSSLESS = ("car.drag_area_m2=0", "car.rolling_resistance=0")
NO_MOTORS = (*(f"motor_{wheel}=none" for wheel in WHEELS), "controller6=none")


def car_with(position, torque, *changes, efficiency=0.9):
    """A car with no engine, no drag and one motor, which gives `torque(signals)`."""
    diffs = ["center=open"] if position == "motor" else []
    others = [change for change in NO_MOTORS if not change.startswith(f"{position}=")]
    car = build(f"{position}=electric_motor", *others, *diffs, *LOSSLESS, *changes, car="electric")
    return with_part(
        car, position, lambda signals: MotorCommand(torque_nm=torque(signals), efficiency=efficiency)
    )


def moving_mass(car):
    """The car's mass, plus that which its wheels' inertia is worth."""
    body = car.body
    return body.mass_kg + 4 * body.wheel_inertia_kg_m2 / body.wheel_radius_m**2


@pytest.mark.parametrize(
    ("position", "shares"),
    [
        ("motor_front", (0.5, 0.5, 0, 0)),
        ("motor_rear", (0, 0, 0.5, 0.5)),
        ("motor_rl", (0, 0, 1, 0)),
        ("motor", (1, 1, 1, 1)),
    ],
)
@pytest.mark.parametrize("nm", [300, -300])
def test_a_motor_gives_its_wheels_their_shares_and_accelerates_the_car_by_their_sum(position, shares, nm):
    car = car_with(position, lambda signals: nm, "car.final_drive=4")
    frames = VehicleRig(car, speed=10).run(1)[60:]
    assert [frames[-1][f"{wheel}.torque_nm"] for wheel in WHEELS] == approx([nm * j for j in shares])
    expected = nm * sum(shares) / car.body.wheel_radius_m / moving_mass(car)
    assert mean(frames, "accel_x") == approx(expected, rel=0.01)


def test_at_constant_power_the_square_of_speed_rises_evenly():
    car = car_with("motor_rear", lambda signals: 30e3 / signals.shaft_speed)
    last = VehicleRig(car, speed=20).run(3)[-1]
    assert last["speed"] ** 2 - 20**2 == approx(2 * 30e3 * 3 / moving_mass(car), rel=0.03)
    assert last["battery.power_kw"] == approx(30 / 0.9, rel=0.001)


def test_regeneration_returns_the_kinetic_energy_less_its_losses():
    car = car_with("motor_front", lambda signals: -8 * signals.shaft_speed, "car.battery_start=0.5")
    frames = VehicleRig(car, speed=20).run(4)
    mass = moving_mass(car)
    assert frames[-1]["speed"] == approx(20 * exp(-8 / car.body.wheel_radius_m**2 / mass * 4), rel=0.005)
    gained_kj = frames[-1]["battery.energy_kj"] - 0.5 * car.body.battery_kwh * 3600
    assert gained_kj == approx(0.9 * mass * (20**2 - frames[-1]["speed"] ** 2) / 2000, rel=0.02)


@settings(max_examples=12)
@given(st.lists(st.tuples(st.floats(-1500, 1500), st.floats(-1, 1)), min_size=1, max_size=4))
def test_whatever_a_motor_does_the_battery_pays_for_all_the_energy_that_the_car_gains(steps):
    asked = [0.0]
    car = car_with("motor_rear", lambda signals: asked[0], "car.battery_start=0.5", efficiency=1.0)
    rig, body = VehicleRig(car, speed=8), car.body

    def energy_kj(frame):
        wheels = sum(body.wheel_inertia_kg_m2 * wheel.spin**2 for wheel in rig.car.wheels)
        moving = body.mass_kg * frame["ground_speed"] ** 2 + body.yaw_inertia * frame["yaw_rate"] ** 2
        return frame["battery.energy_kj"] + (moving + wheels) / 2000

    before = energy_kj(rig.run(DT)[-1])
    for asked[0], steer in steps:
        after = energy_kj(rig.run(0.3, steer=steer)[-1])
        assert after <= before + 0.05
        before = after


@pytest.mark.parametrize("name", ["electric", "rally1"])
def test_the_battery_balances_against_the_shipped_motors_work(name):
    car = build("car.battery_start=0.5", car=name)
    rig = VehicleRig(car, speed=15)
    frames = rig.run(1.5, throttle=1, steer=0.2) + rig.run(1, brake=0.5)
    kw = [frame[f"{position}.power_kw"] for frame in frames for position in car.parts if "motor" in position]
    paid_kj = sum(each / 0.92 if each > 0 else each * 0.92 for each in kw) * DT
    assert min(kw) < -5 and max(kw) > 50
    assert 0.5 * car.body.battery_kwh * 3600 - frames[-1]["battery.energy_kj"] == approx(paid_kj)


def test_the_battery_limits_power_and_an_empty_one_gives_none():
    car = car_with("motor_rear", lambda signals: 2000, "car.battery_kw=20", "car.battery_kwh=0.1")
    assert VehicleRig(car, speed=20).run(0.5)[-1]["battery.power_kw"] == approx(20, rel=0.01)
    car = car_with("motor_rear", lambda signals: 2000, "car.battery_start=0")
    assert VehicleRig(car).run(0.5)[-1]["speed"] == approx(0, abs=1e-6)


def test_a_full_battery_takes_no_more():
    frames = VehicleRig(car_with("motor_rear", lambda signals: -900, "car.battery_start=1"), speed=20).run(1)
    assert frames[-1]["battery.charge"] == 1 and -6 < frames[-1]["motor_rear.power_kw"] < 0


def test_a_rescue_keeps_the_charge_and_a_start_restores_it():
    rig = VehicleRig(build(car="electric"))
    full, left = rig.run(DT)[-1]["battery.charge"], rig.run(2, throttle=1)[-1]["battery.charge"]
    rig.car.place(0, 0, 0, rescue=True)
    assert rig.run(DT)[-1]["battery.charge"] == left < full
    rig.car.place(0, 0, 0)
    assert rig.run(DT)[-1]["battery.charge"] == full


def test_a_motor_cannot_jump_the_start_or_drive_through_full_brake():
    rig = VehicleRig(car_with("motor_rear", lambda signals: 9000))
    rig.car.held = True
    for _ in range(60):
        rig.step(Controls(brake=1, clutch=1))
    assert rig.car.speed == approx(0, abs=1e-3)
    rig = VehicleRig(car_with("motor_rear", lambda signals: 9000), speed=10)
    assert rig.run(2, brake=1)[-1]["speed"] == approx(0, abs=0.05)


def test_unequal_wheel_motors_give_a_yaw_moment():
    car = car_with("motor_rr", lambda signals: 400)
    last = VehicleRig(car, speed=15).run(1)[-1]
    assert last["yaw_moment.motors_nm"] == approx(400 / car.body.wheel_radius_m * car.body.track_m / 2)
    assert last["yaw_rate"] > 0.002


def test_a_car_needs_an_engine_or_a_motor():
    with pytest.raises(InputError, match="or a motor"):
        build(*NO_MOTORS, car="electric")
    with pytest.raises(InputError, match="a gearbox needs an engine"):
        build("gearbox=sequential", car="electric")
    assert VehicleRig(build("engine=none", "motor=electric_motor")).run(1, throttle=1)[-1]["speed"] > 2
