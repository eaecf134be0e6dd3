"""The drawing interface for overlays, which does not depend on pygame."""

from collections.abc import Sequence
from typing import Literal, Protocol, TypeAlias

Color: TypeAlias = tuple[int, int, int]
"""A colour as red, green and blue, each 0..255."""
Point: TypeAlias = tuple[float, float]
"""A point as x and y."""
Box: TypeAlias = tuple[float, float, float, float]
"""A rectangle as its minimum x, minimum y, width and height."""
Align: TypeAlias = Literal["left", "center", "right"]
"""Horizontal alignment: which part of a text is placed at the given point."""


class Palette:
    """The HUD's colours."""

    TEXT: Color = (240, 243, 247)
    """The colour of values and names."""
    DIM: Color = (158, 169, 184)
    """The colour of labels."""
    TRACK: Color = (58, 66, 80)
    """The colour of grid lines, and of the empty part of a gauge."""
    PANEL: Color = (16, 20, 28)
    """The colour of a panel's background."""
    TORQUE: Color = (255, 170, 48)
    """The colour of anything that shows torque."""
    LOCK: Color = (64, 210, 245)
    """The colour of anything that shows a differential's lock."""
    GOOD: Color = (112, 222, 130)
    """The colour of the throttle, and of gains."""
    BAD: Color = (255, 96, 92)
    """The colour of the brake, of slip and of faults."""


def grid_size(colors: Sequence[Sequence[Color]]) -> tuple[int, int]:
    """Return the numbers of columns and rows in a grid. Raise `ValueError` if it is empty or uneven."""
    if len({len(row) for row in colors}) != 1 or not colors[0]:
        raise ValueError("a grid needs one or more rows of cells, all of the same length")
    return len(colors[0]), len(colors)


class Canvas(Protocol):
    """The drawing surface that an overlay is given.

    On a panel, coordinates are pixels of a 1280x720 window, measured from the panel's top left corner with y
    down. In the world, coordinates are metres with y north. Line widths and text sizes always use panel
    units.
    """

    takes_text: bool
    """Whether `text` has any effect in this drawing. A panel's text is renewed only a few times a second, so
    an overlay can skip the work of wording it while this is false."""

    def line(self, start: Point, end: Point, color: Color, width: float = 1.0) -> None:
        """Draw a straight line from `start` to `end`."""

    def polygon(self, points: Sequence[Point], color: Color, width: float = 0.0) -> None:
        """Draw the convex polygon through `points`: filled, or outlined if `width` is given."""

    def rect(self, box: Box, color: Color, corner: float = 0.0) -> None:
        """Draw `box` as a filled rectangle. On a panel, `corner` is the radius of the corners."""

    def circle(self, center: Point, radius: float, color: Color, width: float = 0.0) -> None:
        """Draw a disc, or a ring if `width` is given."""

    def text(
        self, at: Point, text: str, color: Color = Palette.TEXT, size: float = 13.0, align: Align = "left"
    ) -> None:
        """Draw one line of text, centred vertically on `at` and aligned horizontally by `align`."""

    def bar(self, box: Box, value: float, color: Color, low: float = 0.0, high: float = 1.0) -> None:
        """Draw a gauge that runs from `low` to `high` along the longer side of `box`.

        The gauge is filled from zero (or the end nearer zero) to `value`.
        """

    def grid(self, box: Box, colors: Sequence[Sequence[Color]]) -> None:
        """Fill `box` with equal cells, as for a heat map. `colors` lists their rows, from the top."""

    def plot(
        self,
        box: Box,
        points: Sequence[Point],
        color: Color,
        x_range: Point,
        y_range: Point,
        width: float = 1.5,
    ) -> None:
        """Draw a line through data `points`, scaled so that `x_range` and `y_range` fill `box`, y upward."""
