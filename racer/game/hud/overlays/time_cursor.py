"""The cursor that the player moves through the recent past, on graphs or on the time bar."""

from bisect import bisect_left
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

import pygame

from racer.api import Frame, clamp
from racer.game.gfx.display import Display

STEP_FRAMES = 2
LAP_DISTANCE = "lap_distance"
"""The channel that gives a compared lap's place on a distance axis."""


class TimeAxis(NamedTuple):
    """A graph's position on the screen in pixels, and the time span that the graph covers in seconds."""

    box: pygame.Rect
    present_x: float
    seconds_per_pixel: float
    seconds: float


class DistanceAxis(NamedTuple):
    """A graph of a lap: its position on the screen in pixels, and the distances that it covers in metres."""

    box: pygame.Rect
    left_x: float
    metres_per_pixel: float
    from_m: float
    to_m: float

    @classmethod
    def of(cls, axis: tuple[float, float, float, float], box: pygame.Rect, scale: float) -> "DistanceAxis":
        """Convert an overlay's `distance_axis`, for a panel in `box` at `scale` pixels to the unit."""
        left, right, from_m, to_m = axis
        return cls(box, box.left + left * scale, (to_m - from_m) / ((right - left) * scale), from_m, to_m)

    def distance_at(self, x: float) -> float:
        """Return the distance at a pixel's x, which is kept within the axis."""
        return clamp(self.from_m + (x - self.left_x) * self.metres_per_pixel, self.from_m, self.to_m)


class TimeCursor:
    """A cursor on the HUD's time axes, with which the player selects one of the `recent` frames.

    The selection is cleared when the race time changes or no axis is on screen.
    """

    def __init__(self, recent: Sequence[Frame]) -> None:
        self.frame: Frame | None = None
        """The selected frame, or None if the cursor is at the present."""
        self.axes: Sequence[TimeAxis | DistanceAxis] = ()
        self.lap: Sequence[Frame] = ()
        """All the frames of a lap that is being compared, which a distance axis selects from."""
        self._recent = recent
        self._dragged: TimeAxis | DistanceAxis | None = None
        self._time = 0.0

    @property
    def kept_s(self) -> float:
        """The seconds from the oldest frame that the cursor can select to the newest."""
        return float(self._recent[-1]["time"] - self._recent[0]["time"]) if self._recent else 0.0

    @property
    def ago_s(self) -> float:
        """The seconds from the selected frame to the present. It is 0 if no frame is selected."""
        return float(self._time - self.frame["time"]) if self.frame else 0.0

    def place(self, axes: Sequence[TimeAxis | DistanceAxis]) -> None:
        """Tell the cursor where the graphs are on the screen. If there are none, clear the selection."""
        self.axes = axes
        if dragged := self._dragged:
            # A graph may scroll or zoom during a drag.
            self._dragged = next((axis for axis in axes if axis.box == dragged.box), dragged)
        if not axes:
            self.frame = None
            self._dragged = None

    def follow(self, frame: Frame) -> None:
        """Clear the selection if the current frame's time differs from the previous frame's."""
        if frame["time"] != self._time:
            self.frame = None
            self._time = frame["time"]

    def handle(self, event: pygame.event.Event, display: Display) -> bool:
        """Move the cursor if the event is a click or a drag on a graph, and return whether it was."""
        if event.type in (pygame.MOUSEBUTTONUP, pygame.WINDOWFOCUSLOST):
            self._dragged = None
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            at = display.to_pixels(event.pos)
            self._dragged = next((axis for axis in self.axes if axis.box.collidepoint(at)), None)
        elif event.type != pygame.MOUSEMOTION:
            return False
        axis = self._dragged
        if axis is None:
            return False
        x = display.to_pixels(event.pos)[0]
        if isinstance(axis, DistanceAxis):
            index = bisect_left(self.lap, axis.distance_at(x), key=itemgetter(LAP_DISTANCE))
            # The frame after the right end is out of view, and would make the graph scroll.
            if index == len(self.lap) or self.lap[index][LAP_DISTANCE] > axis.to_m:
                index -= 1
            self.frame = self.lap[index]
        else:
            self._go_back((axis.present_x - x) * axis.seconds_per_pixel)
        return True

    def step(self, direction: int) -> None:
        """Move the cursor `STEP_FRAMES` frames later if `direction` is 1, or earlier if it is -1."""
        if self.axes and self._recent:
            times = [frame["time"] for frame in self._recent]
            selected = self.frame or self._recent[-1]
            index = bisect_left(times, selected["time"]) + direction * STEP_FRAMES
            index = max(0, min(len(times) - 1, index))
            self._go_back(times[-1] - times[index])

    def _go_back(self, seconds: float) -> None:
        if self._recent:
            reach = max((axis.seconds for axis in self.axes if isinstance(axis, TimeAxis)), default=0.0)
            time = self._recent[-1]["time"] - min(seconds, reach)
            nearest = min(self._recent, key=lambda frame: abs(frame["time"] - time))
            self.frame = None if nearest is self._recent[-1] else nearest
