"""The car can be driven by someone with only keys, slow fingers and late eyes."""

import math

import pygame
import pytest

from racer.race.ai.difficulty_levels import SKILLS
from racer.race.ai.driver import AiDriver
from racer.race.rules import Rules
from racer.vehicle.constants import DT

from support.builders import build, catalog, level, plain, run_out, shipped_level, solo
from support.game_harness import RaceHarness
from support.keyboard_driver import KeyboardDriver, follow_the_road


def by_keys(track, slides=True):
    driver = KeyboardDriver(track, Rules(1, 0))
    driver.play(follow_the_road(driver, slides), lambda: driver.race.over)
    return driver


def by_ai(track, skill):
    return run_out(solo(track, AiDriver(skill), 1, build(surface=track.main_surface))).player.finish_time


@pytest.mark.long
@pytest.mark.parametrize("name", [name for name in catalog().levels if shipped_level(name).route])
def test_it_finishes_with_no_rescue_and_beats_the_best_easy_opponent(name):
    driver = by_keys(track := shipped_level(name))
    assert driver.player.rescues == 0 and driver.race.referee.jokers_due(driver.player) == []
    # The stages are long, so only the circuits are driven a second time.
    assert not track.route.closed or driver.player.finish_time < by_ai(track, max(SKILLS["easy"]))


@pytest.mark.long
@pytest.mark.parametrize("name", ["millpond", "mirror_lake"])
def test_it_is_quicker_sliding_than_tidy_and_loses_to_the_worst_pro(name):
    track = shipped_level(name)
    sliding, tidy = (by_keys(track, slides).player.finish_time for slides in (True, False))
    assert by_ai(track, min(SKILLS["pro"])) < sliding < tidy / 1.03


def slides_under_power(car, surface):
    """Degrees of slip from 1 to 4 s of full throttle and lock from 80 km/h, with Arcade assists."""
    driver = KeyboardDriver(plain(surface), speed=80 / 3.6, car=car)
    driver.hold_for(4, lambda frame: {"LEFT", "UP"})
    return [-math.degrees(frame["slip_angle"]) for frame in driver.frames if frame["time"] > 1.2]


@pytest.mark.long
@pytest.mark.parametrize(
    "car", ["wrc", "rx", "rally2", "prototype", "turbo", "classic", "rally1", "electric"]
)
def test_full_throttle_and_lock_hold_a_slide_on_gravel_and_not_on_tarmac(car):
    gravel, tarmac = slides_under_power(car, "gravel"), slides_under_power(car, "tarmac")
    assert min(gravel) > 20 and max(gravel) < 45 and max(tarmac) < 15


def test_slides_link_from_one_side_to_the_other():
    driver = KeyboardDriver(plain("gravel"), speed=18)
    for key, sign in (("LEFT", -1), ("RIGHT", 1), ("LEFT", -1)):
        driver.hold_for(2, lambda frame, key=key: {key, "UP"})
        assert 20 < sign * math.degrees(driver.frames[-1]["slip_angle"]) < 45


@pytest.mark.long
@pytest.mark.parametrize(
    ("car", "surface"),
    [("wrc", "gravel"), ("classic", "snow"), ("front_drive", "tarmac"), ("hover", "tarmac")],
)
@pytest.mark.parametrize("degrees", [90, 60, 115])
def test_the_keys_drive_away_from_nose_first_in_a_barrier_within_three_seconds(car, surface, degrees):
    track = level(route={"closed": False, "points": [[0, 0], [300, 0]], "surface": surface}, relief_m=0)
    player = RaceHarness(track, car=car, assists="arcade")
    vehicle = player.screen.player.vehicle
    vehicle.place(100, 8, math.radians(degrees))
    player.hold(2, "UP")
    assert vehicle.y > 8 and abs(vehicle.speed) < 4
    player.send(pygame.KEYDOWN, "UP", "RIGHT" if vehicle.heading < math.pi / 2 + 0.1 else "LEFT")
    session, end = player.screen.run.session, player.screen.race.time + 3
    while vehicle.speed < 3 or vehicle.vy > 0 or session.race.world.scrapes:
        session.step()
        assert session.race.time < end


@pytest.mark.long
@pytest.mark.parametrize("assists", ["arcade", "sim"])
@pytest.mark.parametrize("car", catalog().cars)
def test_full_brake_stops_any_car_with_the_throttle_down(car, assists):
    driver = KeyboardDriver(plain("tarmac"), assists=assists, speed=20, car=car)
    driver.hold_for(3.5, lambda frame: {"UP", "DOWN"})
    assert driver.frames[-1]["ground_speed"] < 0.3


def test_it_holds_a_slide_on_gravel_and_recovers():
    driver = KeyboardDriver(plain("gravel"), speed=14)
    driver.hold_for(4.5, lambda frame: {"LEFT", "UP"})
    run = longest = 0
    for frame in driver.frames:
        run = run + 1 if 20 <= -math.degrees(frame["slip_angle"]) <= 40 else 0
        longest = max(longest, run)
    assert longest * 6 * DT >= 2
    driver.hold_for(2, lambda frame: {"UP"})
    last = driver.frames[-1]
    assert abs(last["slip_angle"]) < 0.05 and abs(last["yaw_rate"]) < 0.1 and last["speed"] > 14


@pytest.mark.slow
@pytest.mark.parametrize("surface", ["tarmac", "gravel"])
def test_the_handbrake_turns_a_tighter_hairpin(surface):
    def turn(handbrake):
        driver = KeyboardDriver(plain(surface), speed=15)

        def wanted(frame):
            turned = frame["heading"] + 0.45 * frame["yaw_rate"]
            return (
                {"LEFT", "SPACE"}
                if handbrake and turned < 2.0
                else {"LEFT", "UP"}
                if turned < 3.0
                else {"UP"}
            )

        driver.hold_for(5 if handbrake else 12, wanted)
        return driver.frames

    frames = turn(handbrake=True)
    assert abs(frames[-1]["heading"] - math.pi) < 0.6 and frames[-1]["speed"] > 10
    across = [
        next(f["y"] for f in run if f["heading"] + f["slip_angle"] > 2.4)
        for run in (frames, turn(handbrake=False))
    ]
    assert across[0] < min(20, 0.6 * across[1])


def test_anti_lock_brakes_keep_the_steering():
    def swerve(assists):
        driver = KeyboardDriver(plain("gravel"), assists=assists, speed=25)
        driver.hold_for(2, lambda frame: {"LEFT", "DOWN"})
        return driver.frames[-1]["y"]

    assert swerve("arcade") > 2 and abs(swerve("sim")) < 0.5


@pytest.mark.slow
def test_counter_steer_help_catches_a_rear_drive_car_that_would_spin():
    def deepest(assists):
        player = RaceHarness(plain("gravel"), car="classic", assists=assists)
        player.tap("G")
        player.hold(2, "UP")
        return max(abs(frame["slip_angle"]) for frame in player.hold(3, "UP", "LEFT"))

    assert deepest("arcade") < 0.8 and deepest("sim") > 1.2
