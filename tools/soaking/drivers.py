"""A driver who changes, every few seconds, between racing, fumbling and trying to break the car."""

from collections.abc import Callable
from dataclasses import replace
from math import atan2, remainder, tau
from random import Random

from racer.api import Controls, clamp
from racer.race.ai.driver import AiDriver
from racer.race.assists import Assists, presets
from racer.race.competitor import Competitor
from racer.race.driver_interface import Driver
from racer.race.physics_world import distance_between
from racer.race.race import Race
from racer.vehicle.constants import TICK_HZ

BEHAVIOUR_S = (1.0, 12.0)
"""Minimum and maximum time for which a driver keeps one behaviour, in seconds."""
RACING_SHARE = 0.4
"""Share of the behaviours that are ordinary racing."""
ASSISTED_SHARE = 0.3
"""Share of the drivers who have assists."""

Behaviour = Callable[[Competitor, Race], Controls]


class ChaosDriver(Driver):
    """A driver with random behaviours. Racing is the commonest, so that the others begin at speed."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._ai = AiDriver(rng.uniform(0.5, 1.0), rng.getrandbits(32))
        self._behaviour: Behaviour = self._ai.drive
        self._until_tick = 0
        self._period_ticks = 0
        self._held = Controls()
        self._bearing = 0.0
        self._assists = Assists(rng.choice(list(presets()))) if rng.random() < ASSISTED_SHARE else None

    def drive(self, competitor: Competitor, race: Race) -> Controls:
        """Return the controls of the current behaviour, first choosing a new behaviour if one is due."""
        if race.ticks >= self._until_tick:
            rng = self._rng
            hostile = (self._fumble, self._slam, self._stamp, self._grind, self._ram_wall, self._ram_car)
            self._behaviour = self._ai.drive if rng.random() < RACING_SHARE else rng.choice(hostile)
            self._until_tick = race.ticks + round(rng.uniform(*BEHAVIOUR_S) * TICK_HZ)
            self._period_ticks = rng.choice((1, 2, 7, 30, 90))
            self._bearing = competitor.vehicle.heading + rng.choice((0.0, rng.uniform(-2, 2)))
        controls = self._behaviour(competitor, race)
        return self._assists.apply(controls, competitor.vehicle) if self._assists else controls

    def _side(self, race: Race) -> int:
        return 1 if race.ticks // self._period_ticks % 2 else -1

    def _fumble(self, competitor: Competitor, race: Race) -> Controls:
        """Return random values for every control, dials included."""
        if race.ticks % self._period_ticks:
            return self._held
        rng = self._rng
        throttle, brake, handbrake, clutch = (rng.choice((0.0, 0.0, 1.0, rng.random())) for _ in range(4))
        self._held = Controls(
            throttle=1 - throttle,
            brake=brake,
            handbrake=handbrake,
            clutch=clutch,
            steer=clamp(rng.uniform(-1.5, 1.5), -1, 1),
            reverse=rng.random() < 0.2,
            manual=rng.random() < 0.5,
            dial_index=rng.randint(-3, 9),
        )
        return replace(self._held, shift=rng.randint(-1, 1), dial=rng.choice((0, 0, 0, 1, -1, 50, -50)))

    def _slam(self, competitor: Competitor, race: Race) -> Controls:
        """Steer from one full lock to the other at full throttle."""
        return Controls(throttle=1.0, steer=self._side(race))

    def _stamp(self, competitor: Competitor, race: Race) -> Controls:
        """At full throttle, press and release all the other pedals together."""
        down = 1.0 if self._side(race) > 0 else 0.0
        return Controls(throttle=1.0, brake=down, handbrake=down, clutch=down, steer=1.0)

    def _grind(self, competitor: Competitor, race: Race) -> Controls:
        """Select reverse at speed, either by shifting down or with the `reverse` control."""
        lever = self._period_ticks % 2 == 0
        if race.ticks % self._period_ticks:
            shift = 0
        elif self._until_tick - race.ticks > TICK_HZ:
            shift = -1
        else:
            shift = 1
        return Controls(throttle=1.0, reverse=not lever, manual=lever, shift=shift)

    def _ram_wall(self, competitor: Competitor, race: Race) -> Controls:
        return _charge(competitor, self._bearing)

    def _ram_car(self, competitor: Competitor, race: Race) -> Controls:
        own = competitor.vehicle
        others = [other.vehicle for other in race.competitors if other is not competitor]
        nearest = min(others, key=lambda other: distance_between(own, other), default=None)
        return _charge(competitor, atan2(nearest.y - own.y, nearest.x - own.x) if nearest else self._bearing)


def _charge(competitor: Competitor, bearing: float) -> Controls:
    return Controls(
        throttle=1.0, steer=clamp(3 * remainder(bearing - competitor.vehicle.heading, tau), -1, 1)
    )
