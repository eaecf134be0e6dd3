"""An opponent's ups and downs: slow swings of form, and the odd corner that it takes too fast."""

from math import inf, sin, tau
from random import Random

from racer.vehicle.state_saving import Stateful

FORM, FORM_M = 0.16, (700.0, 1300.0)
"""Its skill swings by this share either way, in waves of about this length, so that equals swap places."""
MISTAKE_EVERY_M = 2000.0
"""On average."""
FIRST_MISTAKE_M = 250.0
"""The field is too close together before this."""
MISTAKE_M = 70.0
"""How far past its braking point a mistake lasts."""
OVERSPEED = (1.10, 1.22)
"""The speed that it carries into the corner, over the most that the car can."""


class DriverForm(Stateful):
    """How well one driver is driving at each point of a race. It follows from the seed alone."""

    STATE = ("mistakes", "_next_m", "_ends_m", "_overspeed")

    def __init__(self, seed: int | str, fallible: bool) -> None:
        self._seed, random = seed, Random(f"{seed} form")
        self._depth = FORM if fallible else 0.0
        self._wave_m, self._phase = random.uniform(*FORM_M), random.uniform(0.0, tau)
        self.mistakes = 0
        """How many it has made."""
        self._next_m = FIRST_MISTAKE_M + random.expovariate(1 / MISTAKE_EVERY_M) if fallible else inf
        self._ends_m, self._overspeed = -inf, 1.0

    def skill_factor(self, distance: float) -> float:
        """The factor on its skill at a distance into the race."""
        return 1.0 + self._depth * sin(tau * distance / self._wave_m + self._phase)

    def overspeed(self, distance: float, braking: bool) -> float | None:
        """While it is making a mistake, the factor on the car's planned speed. One begins as it brakes."""
        if braking and distance > self._next_m:
            self.mistakes += 1
            random = Random(f"{self._seed} mistake {self.mistakes}")
            self._ends_m, self._overspeed = distance + MISTAKE_M, random.uniform(*OVERSPEED)
            self._next_m = self._ends_m + random.expovariate(1 / MISTAKE_EVERY_M)
        return self._overspeed if self._ends_m - MISTAKE_M <= distance < self._ends_m else None
