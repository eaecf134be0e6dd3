import pytest
from pytest import approx

from racer.testing import fit

from support.builders import VehicleRig, build, mean, plain


@pytest.mark.parametrize(
    ("axle", "signals", "lock", "split"),
    [
        ("front", {}, 0, 1),
        ("front", {"throttle": 1}, 0.2, 1),
        ("front", {"speed_difference": 16}, 0.5, 1),
        ("front", {"speed_difference": -16}, 0, 1),
        ("front", {"speed_difference": -16, "gear": -1}, 0.5, 1),
        ("rear", {"speed_difference": -40}, 1, 0),
        ("rear", {"speed_difference": -40, "handbrake": 1}, 0, 0),
    ],
)
def test_on_demand_worked_values(axle, signals, lock, split):
    command = fit("on_demand", {"driven_axle": axle}).run(**signals)
    assert (command.lock, command.capacity_nm, command.split) == approx((lock, 600 * lock, split))


def test_on_demand_drives_one_axle_until_it_slips():
    car = build("center=on_demand", "center.throttle_engagement=0")
    assert mean(VehicleRig(car, speed=15).run(2, throttle=0.15)[-60:], "center.second_nm") == 0
    assert mean(VehicleRig(car, plain("snow")).run(2, throttle=1)[-60:], "center.second_nm") > 200


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("throttle", [0.0, 0.3])
def test_vectoring_yaws_the_car_into_the_turn(side, throttle):
    plain_axle, vectored = (
        VehicleRig(build(f"rear={part}"), speed=18).run(1.2, angle=side * 0.06, throttle=throttle)
        for part in ("open", "vectoring")
    )
    assert side * (mean(vectored, "rr.torque_nm") - mean(vectored, "rl.torque_nm")) > 100
    assert vectored[-1]["heading"] / plain_axle[-1]["heading"] > 1.05


@pytest.mark.parametrize("signals", [{"speed": 0}, {"speed": -9}, {"speed": 20, "slip_angle": -0.3}])
def test_vectoring_adds_no_yaw_at_rest_in_reverse_or_into_a_slide(signals):
    command = fit("vectoring").run(steer=1, **signals)
    assert (command.speed_ratio, command.capacity_nm) == (1, 0)
