"""A canvas that draws nothing, for running an overlay where there is no screen."""

from collections.abc import Sequence
from math import isfinite

from racer.api import Align, Box, Color, Palette, Point
from racer.api.canvas import grid_size


def _check_color(color: Color) -> None:
    if len(color) != 3 or not all(0 <= channel <= 255 for channel in color):
        raise ValueError(f"a colour is (red, green, blue), each 0 to 255, not {color!r}")


class BlankCanvas:
    """A `Canvas` with no pixels, which records what is drawn and rejects invalid arguments."""

    shapes: list[str]
    """The name of the drawing method for each call, in order."""
    texts: list[str]
    """Each text that was drawn."""
    takes_text: bool = True
    """Whether `text` has any effect, which on this canvas it always has."""

    def __init__(self) -> None:
        self.shapes = []
        self.texts = []

    def _note(self, shape: str, color: Color, *places: Sequence[float]) -> None:
        _check_color(color)
        for place in places:
            if not all(map(isfinite, place)):
                raise ValueError(f"cannot draw a {shape} at {place!r}")
        self.shapes.append(shape)

    def line(self, start: Point, end: Point, color: Color, width: float = 1.0) -> None:
        """Record a line."""
        self._note("line", color, start, end, (width,))

    def polygon(self, points: Sequence[Point], color: Color, width: float = 0.0) -> None:
        """Record a polygon."""
        self._note("polygon", color, *points, (width,))

    def rect(self, box: Box, color: Color, corner: float = 0.0) -> None:
        """Record a rectangle."""
        self._note("rect", color, box, (corner,))

    def circle(self, center: Point, radius: float, color: Color, width: float = 0.0) -> None:
        """Record a circle."""
        self._note("circle", color, center, (radius, width))

    def text(
        self, at: Point, text: str, color: Color = Palette.TEXT, size: float = 13.0, align: Align = "left"
    ) -> None:
        """Record a piece of text."""
        if align not in ("left", "center", "right"):
            raise ValueError(f"align is left, center or right, not {align!r}")
        self._note("text", color, at, (size,))
        self.texts.append(str(text))

    def bar(self, box: Box, value: float, color: Color, low: float = 0.0, high: float = 1.0) -> None:
        """Record a bar."""
        self._note("bar", color, box, (value, low, high))

    def grid(self, box: Box, colors: Sequence[Sequence[Color]]) -> None:
        """Record a grid."""
        grid_size(colors)
        for row in colors:
            for color in row:
                _check_color(color)
        self._note("grid", Palette.TEXT, box)

    def plot(
        self,
        box: Box,
        points: Sequence[Point],
        color: Color,
        x_range: Point,
        y_range: Point,
        width: float = 1.5,
    ) -> None:
        """Record a plot."""
        self._note("plot", color, box, *points, x_range, y_range, (width,))
