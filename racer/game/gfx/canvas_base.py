"""The base class of the panel canvas and the world canvas."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from math import isnan

from racer.api import Box, Color, Palette, Point, clamp
from racer.api.canvas import grid_size


class CanvasBase(ABC):
    """A base class for canvases, which draws bars, plots and paths using `line` and `rect`.

    A subclass must implement those two methods.
    """

    y_is_down = True
    takes_text = True
    """Whether text that is drawn now will be shown. See `Canvas.takes_text`."""

    @abstractmethod
    def line(self, start: Point, end: Point, color: Color, width: float = 1.0) -> None:
        """Draw a straight line."""

    @abstractmethod
    def rect(self, box: Box, color: Color, corner: float = 0.0) -> None:
        """Draw a filled rectangle."""

    def bar(self, box: Box, value: float, color: Color, low: float = 0.0, high: float = 1.0) -> None:
        """Draw a bar that is filled from zero to `value`. See `Canvas.bar`."""
        x, y, width, height = box
        corner = min(width, height, 6) / 2
        self.rect(box, Palette.TRACK, corner)
        span = (high - low) or 1
        start, end = clamp(-low / span), clamp((value - low) / span)
        if end < start:
            start, end = end, start
        if end - start < 0.004:
            return
        if width >= height:
            self.rect((x + start * width, y, (end - start) * width, height), color, corner)
        else:
            bar_y = y + (1 - end if self.y_is_down else start) * height
            self.rect((x, bar_y, width, (end - start) * height), color, corner)

    def plot(
        self,
        box: Box,
        points: Sequence[Point],
        color: Color,
        x_range: Point,
        y_range: Point,
        width: float = 1.5,
    ) -> None:
        """Draw a line graph of `points` inside `box`. See `Canvas.plot`."""
        self.path(self._plotted(box, points, x_range, y_range), color, width)

    def grid(self, box: Box, colors: Sequence[Sequence[Color]]) -> None:
        """Draw rows of coloured cells. See `Canvas.grid`."""
        x, y, width, height = box
        columns, rows = grid_size(colors)
        cell_width = width / columns
        cell_height = height / rows
        for row, cells in enumerate(colors if self.y_is_down else reversed(colors)):
            for column, color in enumerate(cells):
                self.rect((x + column * cell_width, y + row * cell_height, cell_width, cell_height), color)

    def _plotted(self, box: Box, points: Sequence[Point], x_range: Point, y_range: Point) -> list[Point]:
        """Return the places of a graph's points in `box`.

        A point that lies outside is moved to the edge, and one that is nan is left out.
        """
        left, top, across, up = box
        x0, x1 = x_range
        y0, y1 = y_range
        if self.y_is_down:
            y0, y1 = y1, y0
        x_scale = across / ((x1 - x0) or 1)
        y_scale = up / ((y1 - y0) or 1)
        west, east = sorted((left, left + across))
        low, high = sorted((top, top + up))
        places = []
        for x, y in points:
            x = left + (x - x0) * x_scale
            y = top + (y - y0) * y_scale
            if west <= x <= east and low <= y <= high:
                places.append((x, y))
            elif not (isnan(x) or isnan(y)):
                places.append((clamp(x, west, east), clamp(y, low, high)))
        return places

    def path(self, points: Sequence[Point], color: Color, width: float = 1.0) -> None:
        """Draw straight lines through `points`, in order."""
        for index in range(1, len(points)):
            self.line(points[index - 1], points[index], color, width)
