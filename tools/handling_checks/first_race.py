"""Drives a new player's first race on the keys, through the title menu."""

import os
import sys
from importlib import import_module
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

from racer.api import RaceEvent
from racer.race.race import Race
from racer.session.observer import Observer

BEGINNER = "beginner"
PRACTISED = "practised"
THROTTLE_ONLY = "throttle only"
PLAYERS = (BEGINNER, PRACTISED, THROTTLE_ONLY)
PUNT_SPEED = 3.0
"""The closing speed from which a hit from behind counts as a punt, in m/s."""
BEHIND_M = 3.0
"""A rival is behind the player, and not alongside, if it trails by this many metres."""
_TESTS = str(Path(__file__).parents[2] / "tests")


class FirstRaceReport(NamedTuple):
    """How a player did. `time` is in seconds, and is infinite if the race was not finished."""

    place: int
    time: float
    wall_hits: int
    punts: int
    """The number of times that a rival drove into the player from behind."""


class PuntCounter(Observer):
    """Counts the hard hits on the player's car by a rival that is behind it."""

    def __init__(self) -> None:
        self.count = 0

    def after_step(self, race: Race, events: list[RaceEvent]) -> None:
        hits = [event for event in events if event.kind == "car_hit" and event.value >= PUNT_SPEED]
        if any(hit.player for hit in hits):
            rivals = [race.competitors[hit.car] for hit in hits if hit.car is not None and not hit.player]
            if any(rival.distance < race.player.distance - BEHIND_M for rival in rivals):
                self.count += 1


def drive_first_race(player: str, seed: int) -> FirstRaceReport:
    """Press Enter at the title as a new player, and drive the race as one of `PLAYERS`."""
    # The key driver belongs to the tests.
    if _TESTS not in sys.path:
        sys.path.append(_TESTS)
    keys = import_module("support.keyboard_driver")
    with TemporaryDirectory() as home, patch.dict(os.environ, RACER_HOME=home):
        game = import_module("support.game_harness").GameHarness()
        game.app.random.seed(seed)
        game.tap("RETURN")
        punts = PuntCounter()
        game.screen.run.session.observers.append(punts)
        driver = keys.KeyboardDriver.taking_over(
            game, keys.BEGINNER if player == BEGINNER else keys.PRACTISED
        )
        car = driver.player
        wanted = (lambda frame: {"UP"}) if player == THROTTLE_ONLY else keys.follow_the_road(driver)

        def is_placed() -> bool:
            rivals = [each for each in driver.race.competitors if each is not car]
            is_last = player == THROTTLE_ONLY and all(each.finish_time for each in rivals)
            return bool(car.finish_time or driver.race.over or is_last)

        driver.play(wanted, is_placed)
        return FirstRaceReport(car.position, car.finish_time or inf, car.wall_hits, punts.count)
