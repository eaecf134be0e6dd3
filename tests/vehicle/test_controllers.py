"""What a controller's command does to the car."""

import pytest
from pytest import approx

from racer.api import WHEELS, ControllerCommand, Controls, DiffCommand
from racer.race.driver_interface import ScriptedDriver
from racer.race.rules import Rules
from racer.session.race_session import RaceSession

from support.builders import VehicleRig, build, plain, with_part


def commanding(car=None, position="controller", **fields):
    return with_part(car or build(), position, lambda signals: ControllerCommand(**fields))


def test_a_controller_that_asks_for_nothing_changes_nothing():
    plain_run, with_one = (
        VehicleRig(car).run(1, throttle=1, steer=0.4)[-1] for car in (build(), commanding())
    )
    assert all(with_one[name] == approx(value, abs=1e-9) for name, value in plain_run.items())


def test_its_controls_drive_the_car_as_a_drivers_would():
    driven = VehicleRig(build()).run(1.5, throttle=0.8, steer=0.3)[-1]
    commanded = VehicleRig(commanding(throttle=0.8, steer=0.3)).run(1.5)[-1]
    assert (commanded["x"], commanded["y"]) == (driven["x"], driven["y"])
    assert (commanded["throttle"], commanded["controller.throttle"]) == (0, 0.8)


def test_controllers_run_in_order_and_before_the_other_parts():
    seen = []
    car = with_part(
        commanding(throttle=0.5),
        "controller2",
        lambda signals: ControllerCommand(throttle=signals.throttle / 2),
    )
    car = with_part(car, "center", lambda s: seen.append(s.throttle) or DiffCommand(lock=0, capacity_nm=0))
    VehicleRig(car).run(0.05, throttle=1)
    assert set(seen) == {0.25}


def test_brakes_are_added_and_released_wheel_by_wheel():
    car = commanding(brake_nm=[100, 0, 0, 50], brake_release=[0, 1, 0.5, 0])
    last = VehicleRig(car, speed=25).run(0.3, brake=0.2)[-1]
    front, rear = (
        0.2 * car.body.brake_nm * share / 2 for share in (car.body.brake_bias, 1 - car.body.brake_bias)
    )
    assert [last[f"{wheel}.brake_nm"] for wheel in WHEELS] == approx([front + 100, 0, rear / 2, rear + 50])


def test_the_handbrake_is_never_released():
    last = VehicleRig(commanding(brake_release=[1] * 4), speed=20).run(0.5, handbrake=1)[-1]
    assert last["rl.slip"] == approx(-1, abs=0.02)


def test_two_cuts_multiply():
    car = commanding(commanding(build(car="electric"), torque_cut=0.5), "controller2", torque_cut=0.5)
    assert VehicleRig(car).run(0.2, throttle=1)[-1]["motor_rl.torque_nm"] == approx(1500 / 4, rel=0.03)


def test_at_walking_pace_rear_steering_turns_the_car_by_its_geometry():
    car = commanding(build("center=open", "front=open", "rear=open"), rear_steer=-0.1)
    last = VehicleRig(car, speed=3).run(1, clutch=1)[-1]
    assert last["yaw_rate"] == approx(last["speed"] * 0.1 / car.body.wheelbase_m, rel=0.05)


def test_a_controller_cannot_jump_the_start():
    car = commanding(throttle=1, brake=0, clutch=0, brake_release=[1] * 4, shift=1)
    session = RaceSession.solo(plain(), car, ScriptedDriver(lambda time, car: Controls()), Rules(None))
    vehicle = session.race.player.vehicle
    start = vehicle.x, vehicle.y
    while session.race.time < -0.05:
        session.step()
    assert (vehicle.x, vehicle.y) == approx(start, abs=0.001)


@pytest.mark.parametrize(
    "fields", [{"brake_nm": [1, 2]}, {"brake_nm": [-1] * 4}, {"steer": float("nan")}, {"brake_release": 1}]
)
def test_a_bad_command_takes_out_only_that_controller(fields):
    rig = VehicleRig(commanding(commanding(**fields), "controller2", throttle=1))
    for _ in range(120):
        rig.step(Controls())
    assert len(rig.faults) == 1 and next(iter(fields)) in str(rig.faults[0]) and rig.car.speed > 3
