"""Each example does what it says, and the car feels it."""

from pathlib import Path

import pytest
from pytest import approx

from racer.api import Controls
from racer.catalog.catalog import Catalog
from racer.catalog.resolve_car import resolve_car
from racer.catalog.setup_file import flags_setup
from racer.testing import drive, fit

from support.builders import VehicleRig, cli_json, plain
from support.game_harness import RaceHarness

EXAMPLES = Path(__file__).parents[2] / "examples"


def power_on(*fits, **more):
    return drive(2, fit=fits, plugin=EXAMPLES, surface="gravel", speed=14, throttle=1, steer=0.6, **more)


def deepest_slide(frames):
    return -min(frame["slip_angle"] for frame in frames)


@pytest.mark.slow
def test_they_pass_check():
    assert len([line for line in cli_json("check", EXAMPLES)["checked"] if line.startswith("part")]) == 7


def test_yaw_control_tames_a_power_slide():
    loose = power_on("center=yaw_control", set=["center.gain=0"])
    assert deepest_slide(power_on("center=yaw_control")) < 0.75 * deepest_slide(loose)


def test_brake_lsd_pulls_away_on_split_grip():
    ice = plain(patches=[{"surface": "ice", "points": [[-9, 0], [99, 0], [99, 30], [-9, 30]]}])

    def speed(part):
        car = resolve_car(Catalog([EXAMPLES]), "front_drive", "tarmac", [flags_setup([f"front={part}"])])
        return VehicleRig(car, ice).run(1.5, throttle=0.6)[-1]["speed"]

    assert speed("brake_lsd") > 1.4 * speed("open")
    command = fit("brake_lsd", plugin=EXAMPLES).run(throttle=1, speed_difference=-16)
    assert (command.brake_first_nm, command.brake_second_nm, command.capacity_nm) == (0, 600, 0)


def test_the_dial_is_turned_through_the_controls_and_changes_the_slide():
    def turned(clicks):
        def script(frame):
            return Controls(throttle=1, steer=0.6, dial=clicks * (frame["time"] == 0))

        return drive(2, script, fit=["center=driver_dial"], plugin=EXAMPLES, surface="gravel", speed=14)

    free, locked = turned(-9), turned(9)
    assert (free[-1]["center.dial.lock"], locked[-1]["center.lock"]) == (0, 1)
    assert abs(free[-1]["heading"] - locked[-1]["heading"]) > 0.1


def test_the_dial_answers_its_keys_and_stays_put_through_a_rescue_and_an_edit():
    player = RaceHarness(catalog=Catalog([EXAMPLES]), fits=["center=driver_dial"])
    for key in "XXZXR":
        player.tap(key)
        player.hold(0.05)
    player.screen.running.tuning.set("center", "split", 0.5)
    player.screen.draw()
    assert player.hold(0.05)[-1]["center.lock"] == approx(0.8)


def test_the_follower_reads_the_centres_lock_from_the_tick_before():
    frames = drive(
        1, lambda frame: Controls(throttle=frame["time"]), fit=["rear=follower_rear"], plugin=EXAMPLES
    )
    assert [frame["rear.lock"] for frame in frames[2:]] == [frame["center.lock"] for frame in frames[1:-1]]
    assert deepest_slide(power_on("rear=follower_rear")) > 1.3 * deepest_slide(power_on("rear=open"))


def test_one_controller_runs_the_centre_and_the_rear_in_the_same_tick():
    frames = power_on("controller=awd_control", "center=awd_center", "rear=awd_rear")
    assert [frame["center.lock"] for frame in frames] == [frame["controller.center_lock"] for frame in frames]
    assert [frame["rear.lock"] for frame in frames] == [abs(frame["controller.turn"]) for frame in frames]
    assert frames[10]["yaw_moment.rear_nm"] > 300
