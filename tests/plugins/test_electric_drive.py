"""The shipped motors, and the controller for four of them."""

import pytest
from pytest import approx

from racer.testing import drive, fit

from support.builders import VehicleRig, build, cli_json, plain, refused


@pytest.mark.parametrize(("spin", "nm"), [(0, 1200), (60, 1200), (100, 800), (160, 500)])
def test_a_motor_has_full_torque_and_then_full_power(spin, nm):
    motor = fit("electric_motor", position="motor_rear")
    assert motor.run(0, throttle=1, demand=1, shaft_speed=spin).torque_nm == approx(nm)


@pytest.mark.parametrize(("spin", "nm"), [(0, 0), (50, -250), (150, -200), (-50, 250)])
def test_braking_charges_against_the_shafts_turning(spin, nm):
    assert fit("electric_motor", position="motor_rear").run(0, brake=1, shaft_speed=spin).torque_nm == approx(
        nm
    )


def test_the_hybrid_gives_100_kw_for_ten_seconds_and_braking_earns_more():
    hybrid, flat_out = fit("hybrid_boost"), {"throttle": 1, "gear": 3, "charge": 1, "shaft_speed": 400}
    assert hybrid.run(9.9, **flat_out).torque_nm * 400 == approx(100e3)
    assert hybrid.run(0.2, **flat_out).torque_nm == 0
    hybrid.part.on_rescue()
    assert hybrid.run(1, brake=1, shaft_speed=400).torque_nm * 400 == approx(-30e3)
    assert hybrid.part.published["boost_left"] == approx(10 * 30 / 1000)


def test_the_rally1_car_has_no_centre_differential():
    last = drive(1, car="rally1", speed=10, throttle=0.5, steer=1)[-1]
    assert last["center.slip"] == approx(0, abs=0.05)


def test_vectoring_turns_the_electric_car_tighter():
    plain_turn, vectored = (
        drive(1.5, car="electric", set=[f"controller6.turn_in={gain}"], speed=15, throttle=0.2, steer=0.4)[-1]
        for gain in (0, 0.4)
    )
    assert vectored["yaw_moment.motors_nm"] > 500 and vectored["heading"] > 1.05 * plain_turn["heading"]


def test_the_electric_car_pulls_away_on_split_grip_without_spinning_up():
    ice = plain(patches=[{"surface": "ice", "points": [[-9, 0], [99, 0], [99, 30], [-9, 30]]}])
    free, held = (
        VehicleRig(build(f"controller6.lock={lock}", car="electric"), ice).run(0.8, throttle=1)[-1]
        for lock in (0, 1)
    )
    assert held["rl.speed"] < 0.6 * free["rl.speed"] and held["speed"] > 0.95 * free["speed"]


def test_the_dyno_measures_motors_at_the_wheels():
    (pull,) = cli_json("lab", "dyno", "--car=electric", "--pedals=1")["pulls"]
    # The front pair get 0.45 / 0.5 of the pedal.
    assert pull["torque_nm"][0] == approx(2 * (0.9 * 1000 + 1500)) and max(pull["power_kw"]) == approx(
        2 * (0.9 * 50 + 120), rel=0.002
    )
    assert "no motor" in refused("lab", "dyno", "--motors")


def test_the_lab_varies_and_maps_controllers():
    flags = ["--fit=controller=abs", "--pedal=1", "--surface=gravel", "--jobs=1"]
    points = cli_json("lab", "sweep", "braking", "controller.slip=0.1,0.4", *flags)["points"]
    assert points[1]["metrics"]["distance_m"] < points[0]["metrics"]["distance_m"]
    found = cli_json("lab", "map", "abs", "-x", "speed", "-y", "fl.slip=-1:0", "--steps=3")
    found |= found["maps"][0]
    assert (found["output"], found["values"][0], found["values"][2]) == (
        "fl.brake_release",
        [0, 1, 1],
        [0] * 3,
    )


def test_a_motor_refuses_a_misspelt_channel_and_takes_the_pedal_if_its_controller_is_gone():
    with pytest.raises(AssertionError, match=r"did you mean 'torque_vectoring\.fl'"):
        drive(0.1, car="electric", set=["motor_fl.follows=torque_vectorng.fl"])
    last = drive(0.1, car="electric", fit=["controller6=none"], throttle=1)[-1]
    assert (last["motor_fl.torque_nm"], last.labels["motor_fl.mode"]) == (1000, "no channel")
