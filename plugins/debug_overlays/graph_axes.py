"""The lines that the graphs plot: against time in a race, and against distance when laps are compared."""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Sequence
from math import floor, inf
from operator import itemgetter
from typing import Literal

from racer.api import ComparedLaps, Frame, Point, clamp

WHOLE_LAP = "lap"
DISTANCE_SPANS = ("50", "100", "200", "400", "800", "1600", WHOLE_LAP)
"""The lengths that the distance axis can have, in metres."""
_MAX_TIME_POINTS = 250
"""The most points in one line, which bounds the time that a frame spends drawing it."""
_MAX_DISTANCE_POINTS = 400
_LOOP_MARGIN = 0.08
"""The road shown on each side of a looped corner, as a share of its length."""
_X = itemgetter(0)
_Y = itemgetter(1)


def is_past(frame: Frame, history: deque[Frame]) -> bool:
    """Return whether `frame` is from before the end of `history`, as it is at the graphs' cursor."""
    return bool(history) and frame["time"] < history[-1]["time"]


class TimeSeries:
    """One channel's thinned points in a race. Each frame is read and thinned once, as the race goes on."""

    def __init__(self, name: str, stretch: float) -> None:
        self._name = name
        self.stretch = stretch
        """The length of the stretches that are thinned to two points each, in seconds."""
        self._settled: list[Point] = []
        self._settled_until = -inf
        self._unsettled: list[Point] = []
        self._peaks: list[Point] = []
        """The lowest and the highest of the settled points in `_peaks_span`."""
        self._peaks_span = (inf, inf)

    def read(self, history: deque[Frame], latest: Frame | None) -> None:
        """Take the points of `history`, which only grows at its end, and of any `latest` frame after it."""
        name = self._name
        unread = [latest] if latest else []
        for frame in reversed(history):
            if frame["time"] < self._settled_until:
                break
            unread.append(frame)
        unread.reverse()
        recent = [(frame["time"], frame[name]) for frame in unread if name in frame]
        if len(unread) > 1:
            self._settled_until = floor(unread[-2]["time"] / self.stretch) * self.stretch
        if count := bisect_left(recent, self._settled_until, key=_X):
            self._settled += _extremes(recent[:count], self.stretch)
            del self._settled[: bisect_left(self._settled, history[0]["time"], key=_X)]
        self._unsettled = _extremes(recent[count:], self.stretch)

    def points(self, span: Point) -> list[Point]:
        """Return the points in a `span` of race time."""
        return _within(self._settled, span) + _within(self._unsettled, span)

    def peaks(self, span: Point) -> list[Point]:
        """Return a few of the `points` in `span`, among which are the lowest and the highest."""
        start, end = span
        known_start, known_end = self._peaks_span
        has_scrolled = known_start <= start <= known_end <= end
        if has_scrolled and all(time >= start for time, _ in self._peaks):
            candidates = self._peaks + _within(self._settled, (known_end, end))
        else:
            candidates = _within(self._settled, span)
        self._peaks = _peaks_of(candidates)
        self._peaks_span = start, min(end, self._settled_until)
        return self._peaks + _within(self._unsettled, span)


class TimeLines:
    """The `history` of a race over a `span` of race time, with `frame` as its end or else at the cursor.

    `series` holds each channel's points between one drawing and the next. Clear it after a rewind.
    """

    def __init__(
        self, history: deque[Frame], frame: Frame, span: Point, series: dict[str, TimeSeries]
    ) -> None:
        self.span = span
        self.cursor = frame["time"] if is_past(frame, history) else None
        """The race time to mark, if any."""
        self._history = history
        self._latest = frame if self.cursor is None else None
        self._series = series

    def line(self, name: str, width: float) -> list[Point]:
        """Return a channel's points, thinned for a plot of this width."""
        series = self._series_of(name, width)
        series.read(self._history, self._latest)
        return series.points(self.span)

    def peaks(self, name: str, width: float) -> list[float]:
        """Return a few values that include the lowest and the highest of a channel's latest `line`."""
        return [value for _, value in self._series_of(name, width).peaks(self.span)]

    def _series_of(self, name: str, width: float) -> TimeSeries:
        start, end = self.span
        stretch = 2 * round(end - start, 6) / min(_MAX_TIME_POINTS, width)
        if name not in self._series or self._series[name].stretch != stretch:
            self._series[name] = TimeSeries(name, stretch)
        return self._series[name]


class DistanceLines:
    """Two compared laps, over a `span` of distance that follows the `cursor`, both in metres."""

    def __init__(self, laps: ComparedLaps) -> None:
        self.laps = laps
        self.span = (0.0, laps.length_m)
        self.cursor = 0.0
        self._lines: dict[tuple[str, str, float], list[Point]] = {}

    def follow(self, cursor: float, choice: str) -> None:
        """Move the cursor, and show the looped corner, or else a span of `choice` from `DISTANCE_SPANS`."""
        self.cursor = cursor
        start, end = self.span
        length = self.laps.length_m
        if looped := self.laps.looped:
            margin = _LOOP_MARGIN * (looped[1] - looped[0])
            span = max(0.0, looped[0] - margin), min(length, looped[1] + margin)
            if span[0] <= cursor <= span[1]:
                self._show(span)
                return
        wanted = length if choice == WHOLE_LAP else min(length, float(choice))
        if not start <= cursor <= end:
            # The plots turn a page, since lines that stand still are easier to read.
            start = cursor - wanted * (0.1 if cursor > end else 0.9)
        elif abs(wanted - (end - start)) > 1e-6:
            start = cursor - (cursor - start) * wanted / (end - start)
        start = clamp(start, 0.0, length - wanted)
        self._show((start, start + wanted))

    def _show(self, span: Point) -> None:
        if span != self.span:
            self.span = span
            self._lines.clear()

    def line(self, name: str, width: float, lap: Literal["a", "b"] = "a") -> list[Point]:
        """Return a channel's points in one lap, thinned for a plot of this width."""
        if (lap, name, width) not in self._lines:
            points = self.laps.line(lap, name)
            first = bisect_left(points, (self.span[0], -inf))
            last = bisect_right(points, (self.span[1], inf))
            in_view = list(points[max(0, first - 1) : last + 1])
            self._lines[lap, name, width] = _thinned(in_view, self.span, min(_MAX_DISTANCE_POINTS, width))
        return self._lines[lap, name, width]

    def peaks(self, name: str, width: float) -> list[float]:
        """Return the lowest and the highest value in the `line` of either lap, if there is any."""
        return [value for _, value in _peaks_of(self.line(name, width) + self.line(name, width, "b"))]


def _within(points: list[Point], span: Point) -> list[Point]:
    return points[bisect_left(points, span[0], key=_X) : bisect_right(points, span[1], key=_X)]


def _peaks_of(points: list[Point]) -> list[Point]:
    """Return the lowest and the highest point, if any. Of equal ones, the last stays longest in view."""
    return [min(reversed(points), key=_Y), max(reversed(points), key=_Y)] if points else []


def value_at(points: Sequence[Point], distance: float) -> float | None:
    """Return the value of a lap's line where the car first reached `distance`, or None if it is empty."""
    if not points:
        return None
    after = min(len(points) - 1, bisect_left(points, distance, key=_X))
    x0, y0 = points[max(0, after - 1)]
    x1, y1 = points[after]
    return y1 if x0 == x1 else y0 + (y1 - y0) * clamp((distance - x0) / (x1 - x0))


def _thinned(points: list[Point], span: Point, limit: float) -> list[Point]:
    """Return about `limit` of the points that lie in `span` of the x axis, or all if there are fewer."""
    if len(points) <= limit:
        return points
    return _extremes(points, 2 * (span[1] - span[0]) / limit)


def _extremes(points: list[Point], stretch: float) -> list[Point]:
    """Return the lowest and highest point of each `stretch` of the x axis, so that no spike is lost.

    The stretches are fixed on the axis, so that the line does not shimmer as it scrolls.
    """
    kept = []
    start = 0
    while start < len(points):
        edge = (floor(points[start][0] / stretch) + 1) * stretch
        end = bisect_left(points, edge, start + 1, key=_X)
        by_value = sorted(range(start, end), key=lambda index: points[index][1])
        kept += [points[index] for index in sorted({by_value[0], by_value[-1]})]
        start = end
    return kept
