"""Finds room for a notice, clear of the cars, the panels and the road ahead."""

from collections.abc import Sequence
from itertools import pairwise
from math import dist

from pygame import Rect

from racer.api import Point

_COLUMNS = 8
"""Number of horizontal steps in the grid of positions tried when a notice's place is blocked."""
_ROWS = 12
"""Number of vertical steps in the grid of positions tried when a notice's place is blocked."""


def crosses(box: Rect, line: Sequence[Point]) -> bool:
    """Return whether the path through the points of `line` passes over `box`."""
    return any(box.clipline(start, end) for start, end in pairwise(line))


class NoticePlace:
    """Chooses and remembers where one notice is shown on the screen.

    The notice keeps its position from frame to frame, and moves away when it covers something.
    """

    def __init__(self) -> None:
        self._index = 0

    def choose(
        self, home: Rect, area: Rect, cars: Sequence[Rect], taken: Sequence[Rect], road: Sequence[Point] = ()
    ) -> Rect:
        """Return the screen rectangle in `area` where the notice should be drawn.

        `home` is the preferred rectangle, and gives the size. The result is `home`, or its mirror image at
        the opposite (top or bottom) edge of `area`, or else as near as possible to one of the two.

        Avoiding `cars` matters most, then the `taken` rectangles, then `road`, which is a path of screen
        points along the road ahead.
        """
        opposite = home.move_to(bottom=area.bottom - (home.top - area.top))
        spare = area.width - home.width, area.height - home.height

        def place(index: int) -> Rect:
            if index == 0:
                return home
            if index == 1:
                return opposite
            row, column = divmod(index - 2, _COLUMNS + 1)
            return home.move_to(x=area.x + spare[0] * column / _COLUMNS, y=area.y + spare[1] * row / _ROWS)

        def blocked(box: Rect, margin: int = 0) -> tuple[bool, bool, bool]:
            wider = box.inflate(margin, margin)
            return wider.collidelist(cars) >= 0, box.collidelist(taken) >= 0, crosses(wider, road)

        def cost(index: int) -> tuple[object, ...]:
            box = place(index)
            away = min(dist(box.center, home.center), dist(box.center, opposite.center))
            return *blocked(box), any(blocked(box, area.height // 12)), away

        # With a road to avoid, returning home at every chance would make the notice hop about.
        if self._index and not road and not any(blocked(home, area.height // 8)):
            self._index = 0
        overlaps = blocked(place(self._index))
        if any(overlaps):
            best = min(range(2 + (_COLUMNS + 1) * (_ROWS + 1)), key=cost)
            if blocked(place(best)) < overlaps:
                self._index = best
        return place(self._index)
