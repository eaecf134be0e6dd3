import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from racer.testing import fit

from support.builders import cli_json

WORKED = [
    ({}, {}, 0.30),
    ({"throttle": 0.5}, {}, 0.65),
    ({"throttle": 1}, {}, 1.0),
    ({"brake": 1}, {}, 1.0),
    ({"throttle": 1, "steer": 1}, {}, 0.30),
    ({"throttle": 1, "steer": 1, "speed": 60 / 3.6}, {}, 0.615),
    ({"throttle": 1, "steer": 1, "speed": 120 / 3.6}, {}, 0.93),
    ({"throttle": 1, "steer": -1, "speed": 200 / 3.6}, {}, 0.93),
    ({"throttle": 1, "steer": 1, "yaw_rate": -0.5}, {}, 1.0),
    ({"throttle": 1, "steer": 1, "speed": 60 / 3.6, "yaw_rate": -0.5}, {}, 1.0),
    ({"steer": 1}, {}, 0.0),
    ({"throttle": 1, "brake": 0.4}, {}, 0.60),
    ({"brake": 0.6}, {"brake_threshold": 0.6}, 1.0),
]


@pytest.mark.slow
@pytest.mark.parametrize(("signals", "params", "lock"), WORKED)
def test_probe_gives_the_worked_values(signals, params, lock):
    flags = [f"--at={k}={v}" for k, v in signals.items()] + [f"--set={k}={v}" for k, v in params.items()]
    [output] = cli_json("probe", "wrc_active", *flags)
    assert output["lock"] == approx(lock)


def test_steering_against_the_yaw_is_ordinary_in_reverse():
    command = fit("wrc_active").run(throttle=1, steer=1, yaw_rate=-0.5, speed=-60 / 3.6)
    assert command.lock == approx(0.615)


def test_the_pedal_thresholds_play_no_part_in_left_foot_braking():
    bench = fit("wrc_active", {"throttle_threshold": 0.1, "brake_threshold": 0.1})
    assert bench.run(throttle=1, brake=0.4).lock == approx(0.6)


@pytest.mark.parametrize(
    ("preset", "split", "full_nm"), [("tarmac", 0.37, 250 + 630), ("gravel", 0.48, 500 + 520)]
)
@pytest.mark.parametrize("torque", [1000, -1000])
def test_capacity_is_the_fourth_power_of_lock(preset, split, full_nm, torque):
    command = fit("wrc_active", preset=preset).run(throttle=0.5, input_torque=torque)
    assert (command.split, command.capacity_nm) == approx((split, 0.65**4 * full_nm))


@pytest.mark.parametrize(
    ("signals", "mode"),
    [
        ({}, "coast"),
        ({"throttle": 0.4, "brake": 0.2}, "throttle"),
        ({"throttle": 0.1, "brake": 0.2}, "brake"),
        ({"throttle": 0.1, "brake": 0.21}, "left foot"),
        ({"handbrake": 0.5, "clutch": 0.75}, "coast"),
        ({"handbrake": 0.51, "throttle": 1}, "released"),
        ({"clutch": 0.76}, "released"),
    ],
)
def test_modes(signals, mode):
    bench = fit("wrc_active")
    command = bench.run(**signals)
    assert bench.part.mode == mode
    assert command.disconnect == (command.lock == command.capacity_nm == 0) == (mode == "released")


@given(st.floats(0, 1), st.floats(0, 1), st.floats(-1, 1), st.floats(-20, 70), st.floats(-3, 3))
def test_left_and_right_are_alike_and_steering_never_adds_lock(throttle, brake, steer, speed, yaw):
    def lock(side):
        return (
            fit("wrc_active")
            .run(0, throttle=throttle, brake=brake, speed=speed, steer=side * steer, yaw_rate=side * yaw)
            .lock
        )

    assert 0 <= lock(1) == lock(-1) <= lock(0) <= 1
