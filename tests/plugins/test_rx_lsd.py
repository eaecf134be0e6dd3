import pytest
from pytest import approx

from racer.testing import fit

from support.builders import VehicleRig, build, plain


@pytest.mark.parametrize(
    ("params", "torque", "capacity", "lock"),
    [
        ({}, 1000, 420, 0.8),
        ({}, 0, 20, 0.8),
        ({}, -1000, 70, 0.1),
        ({"split": 0.2}, 100, 60, 0.5),
        ({"power_ramp": 1}, 0, 20, 1),
    ],
)
def test_worked_values(params, torque, capacity, lock):
    command = fit("rx_lsd", params).run(input_torque=torque, throttle=1, brake=1, speed=-5)
    assert (command.capacity_nm, command.lock) == approx((capacity, lock))


@pytest.mark.parametrize(
    ("signals", "free", "declutch"),
    [
        ({"handbrake": 0.5, "clutch": 0.75}, False, False),
        ({"handbrake": 1}, True, True),
        ({"clutch": 1}, True, False),
    ],
)
def test_only_the_handbrake_opens_the_engine_clutch(signals, free, declutch):
    command = fit("rx_lsd").run(**signals)
    assert (command.disconnect, command.declutch, command.capacity_nm == 0) == (free, declutch, free)


@pytest.mark.parametrize("throttle", [0, 0.6])
def test_a_handbrake_turn(throttle):
    rig = VehicleRig(build(car="rx"), plain("gravel"), speed=16)
    rig.run(0.5, throttle=0.3)
    turn = rig.run(1.3, throttle=throttle, handbrake=1, steer=1)
    assert turn[-1]["heading"] > 1.2
    for frame in turn:
        assert frame["center.second_nm"] == frame["gearbox.engagement"] == 0
        assert frame["rl.torque_nm"] + frame["rr.torque_nm"] == approx(0, abs=1e-9)
        assert frame["rpm"] > (5000 if throttle else 1200)
    bite = [frame["gearbox.engagement"] for frame in rig.run(0.5, throttle=1)]
    assert bite[0] < 0.05 and bite[-1] > 0.9
