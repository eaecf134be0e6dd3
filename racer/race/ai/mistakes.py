"""An opponent's imperfections: slow variations in skill, and an occasional corner taken too fast."""

from math import inf, sin, tau
from random import Random

from racer.vehicle.state_saving import Stateful

FORM = 0.16
"""The fraction by which an opponent's skill slowly rises and falls during a race.

This lets equally skilled drivers swap places.
"""
FORM_M = (700.0, 1300.0)
"""The (shortest, longest) wavelength of the variation in an opponent's skill, in metres of route."""
MISTAKE_EVERY_M = 2000.0
"""Average distance between an opponent's mistakes, in metres."""
FIRST_MISTAKE_M = 250.0
"""Opponents make no mistakes in this many metres after the start, while the cars are close together."""
MISTAKE_M = 70.0
"""Distance for which a driver goes too fast in a mistake, in metres from where it should brake."""
OVERSPEED = (1.10, 1.22)
"""The (lowest, highest) factor by which a driver exceeds the car's planned speed during a mistake."""


class DriverForm(Stateful):
    """One driver's varying skill and mistakes over a race, determined by `seed`.

    A driver that is not `fallible` has constant skill and makes no mistakes.
    """

    STATE = ("mistakes", "_next_m", "_ends_m", "_overspeed")

    def __init__(self, seed: int | str, fallible: bool) -> None:
        self._seed = seed
        random = Random(f"{seed} form")
        self._depth = FORM if fallible else 0.0
        self._wave_m = random.uniform(*FORM_M)
        self._phase = random.uniform(0.0, tau)
        self.mistakes = 0
        """The number of mistakes that the driver has made so far."""
        self._next_m = FIRST_MISTAKE_M + random.expovariate(1 / MISTAKE_EVERY_M) if fallible else inf
        self._ends_m = -inf
        self._overspeed = 1.0

    def skill_factor(self, distance: float) -> float:
        """Return the factor by which the driver's skill is scaled at `distance` metres into the race."""
        return 1.0 + self._depth * sin(tau * distance / self._wave_m + self._phase)

    def overspeed(self, distance: float, braking: bool) -> float | None:
        """Return the factor, above 1, by which a mistake raises the driver's speed, or None if none.

        `distance` is the car's distance into the race, in metres. A mistake that is due begins only when the
        driver is `braking`.
        """
        if braking and distance > self._next_m:
            self.mistakes += 1
            random = Random(f"{self._seed} mistake {self.mistakes}")
            self._ends_m = distance + MISTAKE_M
            self._overspeed = random.uniform(*OVERSPEED)
            self._next_m = self._ends_m + random.expovariate(1 / MISTAKE_EVERY_M)
        return self._overspeed if self._ends_m - MISTAKE_M <= distance < self._ends_m else None
