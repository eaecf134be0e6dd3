"""A store of particles, whose positions are calculated from their ages."""

from math import inf
from typing import NamedTuple

import numpy as np

from racer.api import Color, Point
from racer.track.spline import Floats, Ints

_GOLDEN = 0.6180339887
# The table's rows are x, y, slide east, slide north, birth time, lifetime, strength, variety, look and rank.
_BORN = 4
_LIFE = 5
_LOOK = 8
_RANK = 9


class LiveParticles(NamedTuple):
    """Particles at one moment. Those that look alike are together, since a GPU draws them in one call."""

    x: Floats
    y: Floats
    seconds: Floats
    """Time since each particle was created, in seconds."""
    life_left: Floats
    """The fraction of each particle's lifetime that remains. It is 0 for one that has just expired."""
    strength: Floats
    variety: Floats
    """A fixed number from 0 to 1 for each particle, which varies its size."""
    look: Ints
    """Each particle's index in a list that has every shape of the first colour, then of the second."""


class ParticleBuffer:
    """A ring buffer of particles of one kind, such as dust puffs or sparks, which come in `shapes` shapes.

    Each particle slows to a stop exponentially, with the time constant `slowing_s`.
    """

    def __init__(self, capacity: int, slowing_s: float, shapes: int = 1) -> None:
        self._table = np.zeros((10, capacity))
        self._slowing_s = slowing_s
        self.shapes = shapes
        self.colors: dict[Color, int] = {}
        self.clear()

    def clear(self) -> None:
        """Remove every particle."""
        self._table[:] = 0.0
        self.added = 0
        """The number of particles that have been added since the buffer was last cleared."""
        self.last_dies = -inf
        """The race time by which every particle in the buffer will have expired, in seconds."""
        self._last_born = -inf
        self._selected_for: object = None

    def color_index(self, color: Color) -> int:
        """Return the number that stands for a colour in this buffer. A new colour gets the next number."""
        return self.colors.setdefault(color, len(self.colors))

    def add(
        self, at: Point, velocity: Point, time: float, life_s: float, strength: float, color: Color
    ) -> None:
        """Add a particle. If the buffer is full, the oldest particle is replaced."""
        # Ranks are spread evenly from 0 to 1, so that `live` can select any fraction of the particles.
        rank = self.added * _GOLDEN % 1
        # The rank is scrambled, so that any fraction of the particles has every variety.
        variety = (97 * rank) ** 2 % 1
        look = int(self.shapes * (self.color_index(color) + variety))
        slide = velocity[0] * self._slowing_s, velocity[1] * self._slowing_s
        column = self.added % self._table.shape[1]
        self._table[:, column] = *at, *slide, time, life_s, strength, variety, look, rank
        self.added += 1
        self._last_born = max(self._last_born, time)
        self.last_dies = max(self.last_dies, time + life_s)

    def _select(self, time: float, share: float) -> None:
        """Keep the rows of the table for a `share` of the particles that are alive at `time`."""
        table = self._table
        seconds = time - table[_BORN]
        is_alive = (seconds >= 0) & (seconds < table[_LIFE])
        if share < 1:
            is_alive &= table[_RANK] < share
        alive = table.compress(is_alive, axis=1)
        self._selected = list(alive.take(np.lexsort((alive[_BORN], alive[_LOOK])), axis=1))
        self._looks = self._selected[_LOOK].astype(int)

    def live(self, time: float, share: float = 1.0, earlier_s: float = 0.0) -> LiveParticles:
        """Return an evenly spread fraction, `share`, of the particles that are alive at `time`.

        The positions are where the particles were `earlier_s` seconds before `time`. The selection is renewed
        only when particles are added, so it includes those that have expired since then.
        """
        moment = min(time, self._last_born)
        if self._selected_for != (self.added, moment, share):
            self._selected_for = self.added, moment, share
            self._select(moment, share)
        x, y, east, north, born, life_s, strength, variety, _, _ = self._selected
        seconds = time - born
        moving_s = np.maximum(seconds - earlier_s, 0.0) if earlier_s else seconds
        slid = 1.0 - np.exp(moving_s / -self._slowing_s)
        life_left = np.maximum(1.0 - seconds / life_s, 0.0)
        return LiveParticles(
            x + east * slid, y + north * slid, seconds, life_left, strength, variety, self._looks
        )
