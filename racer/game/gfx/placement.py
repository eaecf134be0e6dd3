"""Finds room for a notice, clear of the cars, the panels and the road ahead."""

from collections.abc import Sequence
from itertools import pairwise
from math import dist

from pygame import Rect

from racer.api import Point

_COLUMNS, _ROWS = 8, 12
"""The steps in which other places are tried, across and down."""


def crosses(box: Rect, line: Sequence[Point]) -> bool:
    """Whether a line through some points passes over a box."""
    return any(box.clipline(start, end) for start, end in pairwise(line))


class NoticePlace:
    """The place of one notice. It stays where it is until something comes under it."""

    def __init__(self) -> None:
        self._index = 0

    def choose(
        self, home: Rect, area: Rect, cars: Sequence[Rect], taken: Sequence[Rect], road: Sequence[Point] = ()
    ) -> Rect:
        """A box like `home` in `area`: there, at the opposite edge, or else as near to either as it can be.

        Keeping off the `cars` comes first, then off what is `taken`, then off the `road`.
        """
        opposite = home.move_to(bottom=area.bottom - (home.top - area.top))
        spare = area.width - home.width, area.height - home.height

        def place(index: int) -> Rect:
            if index < 2:
                return (home, opposite)[index]
            row, column = divmod(index - 2, _COLUMNS + 1)
            return home.move_to(x=area.x + spare[0] * column / _COLUMNS, y=area.y + spare[1] * row / _ROWS)

        def blocked(box: Rect, margin: int = 0) -> tuple[bool, bool, bool]:
            wider = box.inflate(margin, margin)
            return wider.collidelist(cars) >= 0, box.collidelist(taken) >= 0, crosses(wider, road)

        def cost(index: int) -> tuple[object, ...]:
            box = place(index)
            away = min(dist(box.center, home.center), dist(box.center, opposite.center))
            return *blocked(box), any(blocked(box, area.height // 12)), away

        # With a road to avoid, going home at each chance would keep it hopping.
        if self._index and not road and not any(blocked(home, area.height // 8)):
            self._index = 0
        if any(now := blocked(place(self._index))):
            best = min(range(2 + (_COLUMNS + 1) * (_ROWS + 1)), key=cost)
            self._index = best if blocked(place(best)) < now else self._index
        return place(self._index)
