"""The cursor that the player moves over graphs of the recent past."""

from collections.abc import Sequence
from typing import NamedTuple

import pygame

from racer.api import Frame
from racer.game.gfx.display import Display

STEP_FRAMES = 2


class TimeAxis(NamedTuple):
    """Where a graph is on the screen, in pixels, and the time that it covers."""

    box: pygame.Rect
    present_x: float
    seconds_per_pixel: float
    seconds: float


class GraphCursor:
    """A choice of one of the `recent` frames. It is dropped when time moves or the graphs are hidden."""

    def __init__(self, recent: Sequence[Frame]) -> None:
        self.frame: Frame | None = None
        """None at the present."""
        self.axes: Sequence[TimeAxis] = ()
        self._recent = recent
        self._dragged: TimeAxis | None = None
        self._time = 0.0

    def place(self, axes: Sequence[TimeAxis]) -> None:
        """Take the graphs that are on the screen."""
        self.axes = axes
        if not axes:
            self.frame = self._dragged = None

    def follow(self, frame: Frame) -> None:
        """Take the present frame."""
        if frame["time"] != self._time:
            self.frame, self._time = None, frame["time"]

    def handle(self, event: pygame.event.Event, display: Display) -> bool:
        """Follow a click or a drag on a graph, and return whether the event was one."""
        if event.type in (pygame.MOUSEBUTTONUP, pygame.WINDOWFOCUSLOST):
            self._dragged = None
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            at = display.to_pixels(event.pos)
            self._dragged = next((axis for axis in self.axes if axis.box.collidepoint(at)), None)
        elif event.type != pygame.MOUSEMOTION:
            return False
        if axis := self._dragged:
            self._go_back((axis.present_x - display.to_pixels(event.pos)[0]) * axis.seconds_per_pixel)
        return axis is not None

    def step(self, way: int) -> None:
        """Move a little later (1) or earlier (-1)."""
        if self.axes and self._recent:
            times = [frame["time"] for frame in self._recent]
            earlier = sum(time < (self.frame or self._recent[-1])["time"] for time in times)
            self._go_back(times[-1] - times[max(0, min(len(times) - 1, earlier + way * STEP_FRAMES))])

    def _go_back(self, seconds: float) -> None:
        if self._recent:
            time = self._recent[-1]["time"] - min(seconds, max(axis.seconds for axis in self.axes))
            nearest = min(self._recent, key=lambda frame: abs(frame["time"] - time))
            self.frame = None if nearest is self._recent[-1] else nearest
