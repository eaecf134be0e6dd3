"""Cheats lose, slides pay and drivetrains differ. tools/handling.py runs every case."""

import math

import pytest

from racer.career.medals import PAR_RATIOS
from racer.files.toml_document import TomlDocument
from racer.race.ai.car_limits import limits_of
from racer.race.ai.driver import AiDriver
from racer.race.ai.mistakes import DriverForm
from racer.race.ai.path_following import RALLY_SLIDE, TIDY_SLIDE
from racer.track.generation.generator import generate
from racer.track.level import Level
from tools.handling_checks.cheats import CHEATS, WALL_PENALTY, Cheat, CheatDriver, try_cheat
from tools.handling_checks.drivetrains import corner_gaps, laps_by_drivetrain
from tools.handling_checks.laps import drive_lap, is_loose, is_paved, level_named, own_car, par_lap, routes

from support.builders import VehicleRig, build, plain

WALL_CHEATS = [cheat for name, cheat in CHEATS.items() if name != "throttle alone"]


@pytest.mark.long
@pytest.mark.parametrize("name", ["col_des_aigles", "dockside", "mirror_lake", "skyhook"])
def test_par_is_clean_and_no_cheat_comes_near_it(name):
    """Each level gets the throttle alone, and two of the other cheats in rotation."""
    car, turn = own_car(name), 2 * routes().index(name)
    par = par_lap(name, car)
    assert not par.touched_wall and (par.sliding < 0.12 or car == "hover" or not is_paved(name))
    assert par.sliding > 0.15 or not is_loose(name)
    assert try_cheat(name, car, CHEATS["throttle alone"], max(PAR_RATIOS.values())).time == math.inf
    for cheat in (WALL_CHEATS * 9)[turn : turn + 2]:
        lap = try_cheat(name, car, cheat, WALL_PENALTY)
        assert lap.time >= WALL_PENALTY or not lap.touched_wall, cheat


def test_the_quickest_cheat_that_the_search_found_wins_no_gold():
    lap = try_cheat("millpond", "wrc", Cheat(line_share=0.61, outside=-0.5, look_s=0.95, overspeed=1.0))
    assert lap.time > min(PAR_RATIOS.values())


def test_never_braking_is_slow_on_a_generated_level():
    track = Level(TomlDocument(generate(3, "forest", True, 900.0)))
    par = drive_lap(track, "wrc", AiDriver()).time
    assert drive_lap(track, "wrc", CheatDriver(CHEATS["AI's steering"]), limit_s=1.1 * par).time == math.inf


@pytest.mark.long
def test_sliding_beats_tidy_driving_on_snow():
    rally, tidy = (
        par_lap("mirror_lake", "wrc"),
        drive_lap(level_named("mirror_lake"), "wrc", AiDriver(slides=False)),
    )
    assert rally.sliding > 0.4 and tidy.sliding < 0.05 and tidy.time > 1.03 * rally.time


@pytest.mark.slow
def test_the_drivetrain_changes_a_lap_and_a_corner():
    times = [lap.time for lap in laps_by_drivetrain("pine_hollow").values()]
    assert max(times) > 1.05 * min(times) and min(corner_gaps("sim").values()) > 3


def test_the_ai_measures_the_car_and_its_setup():
    def limits(*changes, slide=RALLY_SLIDE):
        found = limits_of(VehicleRig(build(*changes, surface="gravel"), plain("gravel")).car, slide)
        return found.cornering[3], found.braking[3]

    cornering, braking = limits()
    assert 0.8 < cornering < 1.1 and limits(slide=TIDY_SLIDE)[0] < 0.8 * cornering
    assert limits("car.cog_height_m=0.8", "car.track_m=1.1")[0] < 0.97 * cornering
    # 1500 Nm at 0.32 m on 1350 kg is 0.35 g, and the engine and the air add a little.
    assert 0.35 < limits("car.brake_nm=1500")[1] < 0.55 < braking


def test_a_rival_makes_the_odd_mistake_and_the_autopilot_none():
    def mistakes(fallible):
        form = DriverForm(1, fallible)
        for metres in range(0, 100_000, 10):
            form.overspeed(metres, braking=metres % 200 == 0)
        return form.mistakes

    assert mistakes(False) == 0 and 30 < mistakes(True) < 60


def test_front_drive_does_not_spin_under_light_braking_in_a_fast_bend():
    for steer in (0.4, 0.7, 1.0):
        rig = VehicleRig(build(car="front_drive"), speed=119 / 3.6)
        rig.run(1.5, steer=steer, throttle=0.4)
        assert max(abs(frame["slip_angle"]) for frame in rig.run(3, steer=steer, brake=0.2)) < math.radians(
            15
        )
