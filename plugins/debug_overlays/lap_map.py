"""A map of two compared laps, on which the road is coloured by any channel."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import dist
from typing import NamedTuple

from racer.api import Box, Canvas, Color, ComparedLaps, Frame, Palette, Point, clamp

from .channel_overlay import ChannelOverlay
from .color_scale import color_at
from .graph_axes import value_at
from .graph_channels import LAP_DISTANCE, TIME_LOST, ranked_names, short_number, shown_unit
from .graph_lane import A_COLOR, B_COLOR, draw_button
from .graph_layout import EDGE, contains, shortened

SHOWN = ("A", "B", "A - B")
"""Whose values the map can show: one lap's, or the difference at each place."""
_PIECES = 160
_MAP: Box = (24, 42, 292, 138)
_NAME: Box = (EDGE, 6, 190, 16)
_SHOWN_BUTTON: Box = (280, 6, 50, 16)
_CLICK_REACH = 24
_LOW_TO_HIGH = ((70, 110, 255), (90, 220, 200), (250, 220, 80), (255, 80, 70))
_GAIN_TO_LOSS = (Palette.GOOD, (120, 128, 140), Palette.BAD)
_LESS_TO_MORE = (B_COLOR, (120, 128, 140), A_COLOR)


class Colouring(NamedTuple):
    """The colour of each piece of road, and the scale's colours and the captions at its two ends."""

    pieces: list[Color]
    scale: Sequence[Color]
    low: str
    high: str


class LapMap(ChannelOverlay):
    """The map. It draws lap A's path, with a dot for each car, and a click on it moves the cursor."""

    title = "Lap map"
    key = "0"
    size = (340, 216)
    shows_laps = True
    needs_laps = True

    def __init__(self) -> None:
        super().__init__()
        self._distances: list[float] = []
        self._path: list[Point] = []
        """The place on the panel of each of `_distances`."""
        self._label_places: dict[int, Point] = {}
        self._colourings: dict[tuple[str, str], Colouring | None] = {}

    def applies(self, frame: Frame) -> bool:
        return self.laps is not None

    def options(self, frame: Frame) -> Mapping[str, Sequence[str]]:
        """Return the channel that colours the road, and whose values are shown."""
        return {"channel": ranked_names(frame), "lap": SHOWN}

    def _lay_out(self, laps: ComparedLaps) -> None:
        self._distances = [laps.length_m * piece / _PIECES for piece in range(_PIECES + 1)]
        xs, ys = ([value_at(laps.line("a", axis), at) or 0.0 for at in self._distances] for axis in "xy")
        left, top, width, height = _MAP
        zoom = min(width / max(1.0, max(xs) - min(xs)), height / max(1.0, max(ys) - min(ys)))
        origin_x = left + (width - zoom * (min(xs) + max(xs))) / 2
        origin_y = top + (height + zoom * (min(ys) + max(ys))) / 2
        self._path = [(origin_x + zoom * x, origin_y - zoom * y) for x, y in zip(xs, ys, strict=True)]

    def _place(self, laps: ComparedLaps, distance: float) -> Point:
        place = clamp(distance / laps.length_m) * _PIECES
        index = min(int(place), _PIECES - 1)
        (x0, y0), (x1, y1) = self._path[index : index + 2]
        return x0 + (x1 - x0) * (place - index), y0 + (y1 - y0) * (place - index)

    def _colouring(self, laps: ComparedLaps, channel: str, shown: str) -> Colouring | None:
        """Return the colours for a channel, or None if a lap that is shown does not have it."""
        a, b = (
            [value_at(laps.line(lap, channel), at) or 0.0 for at in self._distances] for lap in ("a", "b")
        )
        if channel == TIME_LOST:
            # The map shows where the gap changes, on a scale that one crash cannot flatten.
            losses = [after - before for before, after in pairwise(a)]
            reach = max(1e-3, sorted(map(abs, losses))[int(0.9 * _PIECES)])
            pieces = [color_at(_GAIN_TO_LOSS, 0.5 + loss / reach / 2) for loss in losses]
            return Colouring(pieces, _GAIN_TO_LOSS, "A gains", "A loses")
        if shown != "A" and not laps.line("b", channel):
            return None
        scale: Sequence[Color] = _LOW_TO_HIGH
        values = a if shown == "A" else b
        low, high = min(values), max(values)
        if shown == "A - B":
            scale = _LESS_TO_MORE
            values = [first - second for first, second in zip(a, b, strict=True)]
            high = max(0.01, *map(abs, values))
            low = -high
        middles = ((before + after) / 2 for before, after in pairwise(values))
        pieces = [color_at(scale, (value - low) / (high - low or 1)) for value in middles]
        unit = shown_unit(self._frame, channel, laps)
        return Colouring(pieces, scale, short_number(unit.factor * low), unit.text(high))

    def _draw_content(self, canvas: Canvas, frame: Frame) -> None:
        if laps := self.laps:
            if not self._path:
                self._lay_out(laps)
            self._draw_road(canvas, laps)
            self._draw_marks(canvas, laps, frame)

    def _draw_road(self, canvas: Canvas, laps: ComparedLaps) -> None:
        choice = self.chosen["channel"], self.chosen["lap"]
        if choice not in self._colourings:
            self._colourings[choice] = self._colouring(laps, *choice)
        colouring = self._colourings[choice]
        draw_button(canvas, _NAME, f"Colour: {shortened(choice[0], 150)}")
        if choice[0] != TIME_LOST:
            draw_button(canvas, _SHOWN_BUTTON, choice[1])
        colors = colouring.pieces if colouring else [Palette.TRACK] * _PIECES
        for (start, end), color in zip(pairwise(self._path), colors, strict=True):
            canvas.line(start, end, color, 4)
        y = self.size[1] - 11
        if colouring is None:
            canvas.text((self.size[0] / 2, y), "Lap B does not have this channel", Palette.DIM, 10, "center")
            return
        for step in range(12):
            canvas.rect((122 + 8 * step, y - 2, 8.6, 5), color_at(colouring.scale, step / 11))
        canvas.text((116, y), colouring.low, Palette.DIM, 10, "right")
        canvas.text((225, y), colouring.high, Palette.DIM, 10)

    def _draw_marks(self, canvas: Canvas, laps: ComparedLaps, frame: Frame) -> None:
        """Draw the start line, each corner's number where there is room, and the two cars."""
        canvas.circle(self._path[0], 4, Palette.TEXT, 1.5)
        labelled: list[Point] = []
        for label, start, end in laps.corners:
            at = self._beside_road((start + end) / 2 / laps.length_m)
            if label and all(abs(at[0] - x) > 22 or abs(at[1] - y) > 10 for x, y in labelled):
                labelled.append(at)
                color = Palette.TEXT if start <= frame[LAP_DISTANCE] < end else Palette.DIM
                canvas.text(at, label, color, 10, "center")
        ghost_m = laps.ghost_distance(frame["time"])
        for distance, color in ((ghost_m, B_COLOR), (frame[LAP_DISTANCE], A_COLOR)):
            canvas.circle(self._place(laps, distance), 5.5, Palette.PANEL)
            canvas.circle(self._place(laps, distance), 4, color)

    def _beside_road(self, share: float) -> Point:
        """Return a place for a label that is clear of the road, near the point at a share of the lap."""
        index = round(share * _PIECES)
        if index not in self._label_places:
            x, y = self._path[index]
            around = [(x + 14 * across, y + 11 * down) for across in (-1, 0, 1) for down in (-1, 0, 1)]
            self._label_places[index] = max(
                around, key=lambda at: min(dist(at, point) for point in self._path)
            )
        return self._label_places[index]

    def on_choose(self) -> bool:
        self._begin_search("channel")
        return True

    def _click_content(self, at: Point) -> bool:
        if contains(_NAME, at):
            self.on_choose()
        elif contains(_SHOWN_BUTTON, at):
            self._choose("lap", SHOWN[(SHOWN.index(self.chosen["lap"]) + 1) % len(SHOWN)])
        elif self.laps and self._path:
            apart, distance = min(
                zip((dist(at, point) for point in self._path), self._distances, strict=True)
            )
            if apart < _CLICK_REACH:
                self.laps.go_to(distance)
        return True
