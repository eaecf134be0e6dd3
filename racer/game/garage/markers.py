"""The rings that show where the car is running in the garage's curves and tables."""

from collections.abc import Iterable

from racer.api import Color, Palette, Point
from racer.game.garage.lookups import Lookup, LookupWatch
from racer.game.garage.rows import Row
from racer.game.gfx.display import Display
from racer.game.gfx.panel import Panel
from racer.race.race import Race


class MarkedRow(Row):
    """The base class of the garage rows that show a curve or a table, and so have a marker."""

    parameter = ""
    """The parameter that the row edits, as `position.name`."""
    marker_radius = 8.0

    def marker_position(self, lookup: Lookup) -> tuple[Point, bool]:
        """Return where a lookup is drawn, in panel units from the row's top left, and whether it is in view.

        A lookup that is scrolled out of view is drawn at the nearest edge.
        """
        raise NotImplementedError


class Markers:
    """Draws a ring on each curve and table, where the player's part last looked it up.

    The rings are pictures of their own, so they move in every frame without a repaint of the garage.
    """

    def __init__(self) -> None:
        self.lookups = LookupWatch()
        self._rings: dict[tuple[float, Color, float], Panel] = {}

    def follow(self, race: Race, rows: Iterable[Row]) -> None:
        """Watch the curves and tables among `rows`. Call this once per frame, before the race advances."""
        self.lookups.watch(race, [row.parameter for row in rows if isinstance(row, MarkedRow)])

    def draw(self, display: Display, row: Row, corner: Point, scale: float, now: float) -> None:
        """Draw the marker of `row`, if it has one.

        `corner` is the row's top left in pixels, and `now` is the race's time in seconds.
        """
        if not isinstance(row, MarkedRow):
            return
        lookup = self.lookups.latest(row.parameter)
        if lookup is None or lookup.time > now:
            return
        (x, y), in_view = row.marker_position(lookup)
        color = Palette.GOOD if in_view and lookup.is_recent(now) else Palette.DIM
        ring = self._ring(row.marker_radius, color, scale)
        left = corner[0] + (x - ring.width / 2) * scale
        top = corner[1] + (y - ring.height / 2) * scale
        ring.show(display, left, top)

    def _ring(self, radius: float, color: Color, scale: float) -> Panel:
        key = (radius, color, scale)
        if key not in self._rings:
            middle = radius + 2
            ring = Panel(2 * middle, 2 * middle, scale, 0)
            ring.circle((middle, middle), radius + 1, Palette.PANEL, 2)
            ring.circle((middle, middle), radius, color, 2)
            self._rings[key] = ring
        return self._rings[key]
