"""A store of particles, whose positions are calculated from their ages."""

from bisect import bisect_right
from math import inf
from typing import NamedTuple

import numpy as np

from racer.api import Color, Point
from racer.track.spline import Floats

_GOLDEN = 0.6180339887
# The table's rows are x, y, slide east, slide north, birth time, lifetime, strength, variety, look and rank.
_ROWS = 10
_RANK = 9


class LiveParticles(NamedTuple):
    """Particles at one moment, oldest first."""

    x: Floats
    y: Floats
    seconds: Floats
    """Time since each particle was created, in seconds."""
    life_left: Floats
    """The fraction of each particle's lifetime that remains. It is 0 for one that has expired."""
    strength: Floats
    variety: Floats
    """A fixed number from 0 to 1 for each particle, which varies its size."""
    look: Floats
    """Each particle's index in a list that has every shape of the first colour, then of the second."""


class ParticleBuffer:
    """The latest `capacity` particles of one kind, such as dust or sparks, which come in `shapes` shapes.

    Each particle slows to a stop exponentially, with the time constant `slowing_s`.
    """

    def __init__(self, capacity: int, slowing_s: float, shapes: int = 1) -> None:
        self._capacity = capacity
        self._table = np.zeros((_ROWS, 2 * capacity))
        """A column for each particle, oldest first. The spare half means that they are seldom moved."""
        self._slowing_s = slowing_s
        self.shapes = shapes
        self.colors: dict[Color, int] = {}
        self.clear()

    def clear(self) -> None:
        """Remove every particle."""
        self.added = 0
        """The number of particles that have been added since the buffer was last cleared."""
        self._born: list[float] = []
        self._expired_by: list[float] = []
        """For each column, the race time by which its particle and all older ones have expired."""

    @property
    def last_dies(self) -> float:
        """The race time by which every particle in the buffer will have expired, in seconds."""
        return self._expired_by[-1] if self._expired_by else -inf

    def color_index(self, color: Color) -> int:
        """Return the number that stands for a colour in this buffer. A new colour gets the next number."""
        return self.colors.setdefault(color, len(self.colors))

    def add(
        self, at: Point, velocity: Point, time: float, life_s: float, strength: float, color: Color
    ) -> None:
        """Add a particle, which must be no older than the last. In a full buffer it replaces the oldest."""
        # Ranks are spread evenly from 0 to 1, so that `live` can select any fraction of the particles.
        rank = self.added * _GOLDEN % 1
        # The rank is scrambled, so that any fraction of the particles has every variety.
        variety = (97 * rank) ** 2 % 1
        look = int(self.shapes * (self.color_index(color) + variety))
        slide = velocity[0] * self._slowing_s, velocity[1] * self._slowing_s
        capacity = self._capacity
        if len(self._born) == 2 * capacity:
            self._table[:, :capacity] = self._table[:, capacity:]
            del self._born[:capacity]
            del self._expired_by[:capacity]
        self._table[:, len(self._born)] = *at, *slide, time, life_s, strength, variety, look, rank
        self.added += 1
        self._born.append(time)
        self._expired_by.append(max(self.last_dies, time + life_s))

    def live(self, time: float, share: float = 1.0, earlier_s: float = 0.0) -> LiveParticles:
        """Return an evenly spread fraction, `share`, of the particles from the oldest that is alive.

        The positions are where the particles were `earlier_s` seconds before `time`. Those that have expired
        since the last one was born are included.
        """
        end = bisect_right(self._born, time)
        first = bisect_right(self._expired_by, self._born[end - 1]) if end else 0
        table = self._table[:, max(first, len(self._born) - self._capacity) : end]
        if share < 1:
            table = table.compress(table[_RANK] < share, axis=1)
        x, y, east, north, born, life_s, strength, variety, look, _ = table
        seconds = time - born
        moving_s = np.maximum(seconds - earlier_s, 0.0) if earlier_s else seconds
        slid = 1.0 - np.exp(moving_s / -self._slowing_s)
        life_left = np.maximum(1.0 - seconds / life_s, 0.0)
        return LiveParticles(x + east * slid, y + north * slid, seconds, life_left, strength, variety, look)
