"""The drift mode: its points in closed form, the cheats that must not pay, and its medals."""

import math

import pytest

from racer.api import Controls
from racer.race.driver_interface import ScriptedDriver
from racer.race.rules import Rules
from racer.session.race_config import RaceConfig
from racer.vehicle.constants import DT

from support.builders import catalog, cli_json, level, ring, shipped_level, write_level
from support.keyboard_driver import KeyboardDriver, drift_the_corners, follow_the_road

RADIUS = 60.0
ESSES = [[15 * n, 14 * math.sin(n * math.pi / 4)] for n in range(33)]


class Puppet:
    """A drift race whose car is put where the test says, so that the scoring is seen without the physics."""

    def __init__(self, route=None, car="wrc"):
        track = level(route=route or ring(RADIUS, width_m=14), relief_m=0.0)
        self.session = RaceConfig(
            catalog=catalog(), level=track, car=car, rules=Rules(1, 0), mode="drift"
        ).start()
        self.race, self.road = self.session.race, track.route.road
        self.car, self.s = self.race.player, self.race.player.distance
        self.go(-self.s / 20, angle=0)

    def go(self, seconds, speed=20.0, angle=35.0, offset=0.0):
        """Along the road, with the nose `angle` degrees to its left, or that function of distance."""
        vehicle = self.car.vehicle
        for _ in range(round(seconds / DT / 4)):
            x, y, heading = self.road.pose(self.s, offset)
            vehicle.place(x, y, heading + math.radians(angle(self.s) if callable(angle) else angle))
            vehicle.body.vx, vehicle.body.vy = speed * math.cos(heading), speed * math.sin(heading)
            for _ in range(4):
                self.session.step()
            self.s += 4 * DT * speed
        assert not self.race.faults
        return self.car.score + self.chain.value

    @property
    def chain(self):
        return self.race.hosts["mode"].part.chains[0]


@pytest.mark.parametrize(("speed", "angle", "share"), [(20, 35, 1), (10, 35, 1), (20, 20, 0.5), (20, 8, 0)])
def test_points_go_by_distance_speed_and_angle(speed, angle, share):
    expected = 10 * (2 * speed) * (speed / 20) * share
    assert Puppet().go(2, speed, angle) == pytest.approx(expected, rel=0.12)


def test_each_linked_corner_adds_one_and_the_chain_is_banked_when_it_runs_out():
    run = Puppet({"points": ESSES, "closed": False, "width_m": 14})
    run.go(9, angle=lambda s: math.copysign(35, run.road.curvature[run.road.index_at(s + 3)]))
    assert (run.chain.multiplier, run.car.score) == (3, 0)
    value = run.go(0.2, angle=0)
    run.go(3, angle=0)
    assert (run.chain.value, run.car.score) == (0, value)


def test_many_slides_in_one_corner_are_no_link():
    run = Puppet()
    assert run.go(5, angle=lambda s: 35 * (s % 30 < 15)) > 0 and run.chain.multiplier == 1


@pytest.mark.parametrize(
    "cheat",
    [
        {"speed": 0, "angle": lambda s: 90},
        {"speed": -20},
        {"speed": -20, "angle": 215},
        {"angle": 215},
        {"angle": 145},
        {"angle": -35},
        {"offset": -8.5},
        {"speed": 4},
    ],
    ids=["on the spot", "backing", "wrong way", "reversing", "tail first", "nose out", "verge", "crawling"],
)
def test_a_cheat_scores_next_to_nothing(cheat):
    assert Puppet().go(1.5, **cheat) < 10


def test_weaving_down_a_straight_scores_nothing_and_has_no_medals():
    run = Puppet({"points": [[0, 0], [300, 0]], "closed": False, "width_m": 14})
    assert run.go(4, angle=lambda s: 40 * math.sin(s / 5)) == 0
    assert run.session.mode_runner.medals(run.car.vehicle) == []


def test_a_corner_scores_only_once():
    run = Puppet()
    first = run.go(1.5)
    run.go(1.5, -20, 180)
    assert first > 250 and run.go(1.4) == first


def test_a_hover_craft_scores_nothing_for_a_glide():
    run = Puppet(car="hover")
    run.session.drivers[0] = ScriptedDriver(lambda *_: Controls(handbrake=1.0))
    assert run.go(1.5) == 0 and run.chain.hint == "Gliding scores nothing"


def test_a_rescue_and_the_gentlest_touch_of_a_wall_lose_the_chain():
    run = Puppet()
    run.go(1)
    run.race.referee.rescue(run.car)
    assert run.go(0.04, angle=0) == 0 and run.chain.lost_to == "Rescued"
    assert run.go(1) > 0
    offset = 0.0
    while run.chain.lost_to != "Wall" and offset > -25:
        offset -= 0.25
        run.go(0.04, angle=0, offset=offset)
    assert (run.chain.lost_to, run.car.score + run.chain.value, run.car.wall_hits) == ("Wall", 0, 0)


def test_doughnuts_on_the_keys_score_next_to_nothing():
    track = level(route=ring(RADIUS, width_m=30, surface="gravel"))
    driver = KeyboardDriver(track, Rules(1, 0), "sport", car="classic", mode="drift")
    driver.hold_for(1.5, lambda frame: {"UP"})
    driver.hold_for(7, lambda frame: {"UP", "LEFT"})
    assert max(abs(frame["slip_angle"]) for frame in driver.frames) > 0.4
    assert driver.player.score + driver.frames[-1]["mode.chain"] < 100


@pytest.mark.long
@pytest.mark.parametrize("name", ["millpond", "pine_hollow", "mirror_lake", "cloudburst", "thunder_bowl"])
def test_the_keys_win_gold_by_drifting_and_nothing_by_driving_tidily(name):
    def medals(style):
        car = "rx" if name == "thunder_bowl" else "wrc"
        driver = KeyboardDriver(shipped_level(name), Rules(1, 0), "arcade", car=car, mode="drift")
        driver.play(style(driver), lambda: driver.race.over)
        targets = driver.screen.run.session.mode_runner.medals(driver.player.vehicle)
        return sum(driver.player.score >= target for target in targets)

    assert (medals(drift_the_corners), medals(lambda driver: follow_the_road(driver, slides=False))) == (3, 0)


def test_it_runs_headless_with_a_score(home):
    write_level(home, route={"points": ESSES[:9], "closed": False, "width_m": 12, "surface": "gravel"})
    (row,) = cli_json("race", "--headless", "--mode", "drift", "--level", "sprint")["results"]
    assert row["finished"] and row["score"] > 0
