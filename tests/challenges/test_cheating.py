"""The lazy and the unfair ways through a challenge."""

import shutil

import pytest

from racer.catalog.catalog import Catalog
from racer.challenges.challenge import find_challenge

from support.builders import catalog, cli, cli_json, refused, write_plugin

LOCKED = "return DiffCommand(lock=1.0, capacity_nm=5000{})"


def attempt(name, *flags):
    return cli_json("challenge", name, "--headless", *flags)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "flag", "message"),
    [
        ("thin_ice", "--set=car.mass_kg=400", "allows no change to car.mass_kg; it allows rear"),
        ("thin_ice", "--set=car.tyres=studded", "no change to car.tyres"),
        ("thin_ice", "--fit=center=spool", "no change to center"),
        ("thin_ice", "--fit=controller=traction_control", "no change to controller"),
        ("thin_ice", "--fit=motor_front=electric_motor", "no change to motor_front"),
        ("thin_ice", "--set=driver.aim_m=9", "no change to its driver"),
        ("hot_clutch", "--set=mode.max_heat_kj=0", "no change to its mode"),
        ("ramps", "--fit=front=spool", "no change to front"),
        ("catch_slide", "--set=center.split=0.5", "no change to center.split"),
        ("level_best", "--set=chassis.thrust_n=1000", "no change to chassis.thrust_n"),
        ("four_wheel_steer", "--fit=center=none", "center"),
        ("thin_ice", "--car=wrc", "No such option"),
    ],
)
def test_a_change_that_is_not_allowed_is_refused(name, flag, message):
    assert message in refused("challenge", name, "--headless", flag)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('car = "wrc"', "is driven in the car 'classic'"),
        ("tyres.rear_grip = 1.5", "no change to car.rear_grip"),
        ("parts.mode.params.spin_deg = 180", "no change to its mode"),
    ],
)
def test_nor_can_a_setup_written_by_hand_make_one(tmp_path, text, message):
    (tmp_path / "mine.toml").write_text(f"format = 1\n{text}\n")
    assert message in refused("challenge", "thin_ice", "--headless", "--setup", tmp_path / "mine.toml")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "position", "body", "failure"),
    [
        ("thin_ice", "rear", LOCKED.format(", brake_first_nm=50"), "mine may not brake a wheel here"),
        ("thin_ice", "rear", LOCKED.format(", torque_cut=0.1"), "mine may not cut the power here"),
        ("thin_ice", "rear", "raise ValueError('no')", "mine has a fault"),
        ("thin_ice", "rear", "signals.throttle = 1.0", "mine has a fault"),
        ("no_clutch", "controller", "return ControllerCommand(steer=0.0)", "mine may not turn the steering"),
        ("four_wheel_steer", "controller", "return ControllerCommand(throttle=0.2)", "mine may not work the"),
    ],
)
def test_a_part_that_drives_the_car_or_faults_fails_every_run(tmp_path, name, position, body, failure):
    folder = write_plugin(tmp_path, body=body, slot="differential" if position == "rear" else position)
    result = attempt(name, "--plugins", folder, f"--fit={position}=mine")
    assert result["medal"] is None and all(run["failure"].startswith(failure) for run in result["runs"])
    assert bool(result["faults"]) == ("fault" in failure)


def test_a_users_part_cannot_stand_in_for_the_judge_or_a_fixed_part(tmp_path):
    write_plugin(tmp_path, "abs", "return ControllerCommand()", slot="controller")
    write_plugin(tmp_path, "test_judge", "pass", slot="mode")
    config = find_challenge(Catalog([tmp_path]), "split_stop").config()
    assert (config.mode, config.own_spec().parts["controller"].spec.id) == (
        "shipped-test_judge",
        "shipped-abs",
    )


def test_an_easy_copy_of_a_shipped_challenge_wins_only_its_own_medal(mud_bath):
    shutil.move(mud_bath, mud_bath.with_name("thin_ice.toml"))
    assert attempt("thin_ice", "--plugins", mud_bath.parents[1], "--fit=front=spool")["medal"] == "gold"
    assert cli_json("list", "challenges")[0]["medal"] is None


def test_the_shipped_driver_and_judge_are_not_offered_for_races():
    assert "test_judge" in catalog().parts and "test_judge" not in cli("list", "modes").stdout
