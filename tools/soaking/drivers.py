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

MOOD_S = (1.0, 12.0)
ASSISTED = 0.3
"""The share of drivers who have assists."""

Mood = Callable[[Competitor, Race], Controls]


class ChaosDriver(Driver):
    """A driver with random behaviours. Racing is the commonest, so that the others begin at speed."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._ai = AiDriver(rng.uniform(0.5, 1.0), rng.getrandbits(32))
        self._mood: Mood = self._ai.drive
        self._until = self._period = 0
        self._held = Controls()
        self._bearing = 0.0
        self._assists = Assists(rng.choice(list(presets()))) if rng.random() < ASSISTED else None

    def drive(self, competitor: Competitor, race: Race) -> Controls:
        """The controls of the present mood."""
        if race.ticks >= self._until:
            rng = self._rng
            hostile = (self._fumble, self._slam, self._stamp, self._grind, self._ram_wall, self._ram_car)
            self._mood = self._ai.drive if rng.random() < 0.4 else rng.choice(hostile)
            self._until = race.ticks + round(rng.uniform(*MOOD_S) * TICK_HZ)
            self._period = rng.choice((1, 2, 7, 30, 90))
            self._bearing = competitor.vehicle.heading + rng.choice((0.0, rng.uniform(-2, 2)))
        controls = self._mood(competitor, race)
        return self._assists.apply(controls, competitor.vehicle) if self._assists else controls

    def _side(self, race: Race) -> int:
        return 1 if race.ticks // self._period % 2 else -1

    def _fumble(self, competitor: Competitor, race: Race) -> Controls:
        """Anything at all, dials included."""
        if race.ticks % self._period:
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
        """From lock to lock, flat out."""
        return Controls(throttle=1.0, steer=self._side(race))

    def _stamp(self, competitor: Competitor, race: Race) -> Controls:
        """Every pedal down, then every pedal up but the throttle."""
        down = float(self._side(race) > 0)
        return Controls(throttle=1.0, brake=down, handbrake=down, clutch=down, steer=1.0)

    def _grind(self, competitor: Competitor, race: Race) -> Controls:
        """Into reverse at speed, by the lever or by asking."""
        lever = self._period % 2 == 0
        shift = 0 if race.ticks % self._period else -1 if self._until - race.ticks > TICK_HZ else 1
        return Controls(throttle=1.0, reverse=not lever, manual=lever, shift=shift)

    def _ram_wall(self, competitor: Competitor, race: Race) -> Controls:
        return _charge(competitor, self._bearing)

    def _ram_car(self, competitor: Competitor, race: Race) -> Controls:
        own, others = (
            competitor.vehicle,
            (other.vehicle for other in race.competitors if other is not competitor),
        )
        prey = min(others, key=lambda other: distance_between(own, other), default=None)
        return _charge(competitor, atan2(prey.y - own.y, prey.x - own.x) if prey else self._bearing)


def _charge(competitor: Competitor, bearing: float) -> Controls:
    return Controls(
        throttle=1.0, steer=clamp(3 * remainder(bearing - competitor.vehicle.heading, tau), -1, 1)
    )
