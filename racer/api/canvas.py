"""The drawing interface for overlays, which does not depend on pygame."""

from collections.abc import Sequence
from typing import Literal, Protocol, TypeAlias

Color: TypeAlias = tuple[int, int, int]
"""Red, green and blue, each 0..255."""
Point: TypeAlias = tuple[float, float]
"""x and y."""
Box: TypeAlias = tuple[float, float, float, float]
"""The minimum x, the minimum y, the width and the height."""
Align: TypeAlias = Literal["left", "center", "right"]
"""Horizontal alignment: which part of a text lies at its point."""


class Palette:
    """The HUD's colours."""

    TEXT: Color = (240, 243, 247)
    """Values and names."""
    DIM: Color = (158, 169, 184)
    """Labels."""
    TRACK: Color = (58, 66, 80)
    """The empty part of a gauge, and grid lines."""
    PANEL: Color = (16, 20, 28)
    """A panel's background."""
    TORQUE: Color = (255, 170, 48)
    """Anything that is torque."""
    LOCK: Color = (64, 210, 245)
    """Anything that is lock."""
    GOOD: Color = (112, 222, 130)
    """Throttle, and gains."""
    BAD: Color = (255, 96, 92)
    """Brake, slip and faults."""


class Canvas(Protocol):
    """The drawing surface that an overlay is given.

    A panel's units are pixels of a 1280x720 window, from its top left corner with y down. The world's are
    metres with y north. Line widths and text sizes are in panel units on both.
    """

    def line(self, start: Point, end: Point, color: Color, width: float = 1.0) -> None:
        """Draw a straight line from `start` to `end`."""

    def polygon(self, points: Sequence[Point], color: Color, width: float = 0.0) -> None:
        """Draw the convex polygon through `points`: filled, or outlined if `width` is given."""

    def rect(self, box: Box, color: Color, corner: float = 0.0) -> None:
        """Fill `box`. On a panel, `corner` is the radius of its corners."""

    def circle(self, center: Point, radius: float, color: Color, width: float = 0.0) -> None:
        """Draw a disc, or a ring if `width` is given."""

    def text(
        self, at: Point, text: str, color: Color = Palette.TEXT, size: float = 13.0, align: Align = "left"
    ) -> None:
        """Draw one line of text, vertically centred on `at` and aligned to it by `align`."""

    def bar(self, box: Box, value: float, color: Color, low: float = 0.0, high: float = 1.0) -> None:
        """Draw a gauge that runs from `low` to `high` along the longer side of `box`.

        It is filled from zero (or the end nearer zero) to `value`.
        """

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
