"""One strip of road, sampled at even steps."""

from collections.abc import Sequence
from copy import copy
from math import atan2, ceil, cos, dist, floor, hypot, radians, sin, tan
from typing import Final

import numpy as np
from mypy_extensions import mypyc_attr

from racer.files.errors import InputError
from racer.track.level_schema import RoutePoint
from racer.track.racing_line import racing_line
from racer.track.spline import Floats, curvature, rate, smooth, trace
from racer.track.surfaces import surfaces

STEP_M: Final = 2.0
"""Approximate distance between a road's samples, in metres."""
MIN_LENGTH_M: Final = 30.0
MAX_LENGTH_M: Final = 500_000.0
SAME_POINT_M: Final = 0.05
"""Consecutive route points within this distance, in metres, count as one point."""


@mypyc_attr(weakrefs=True, serializable=True)
class Road:
    """A road's centre line, sampled at even steps, with its widths, height, banking and surface.

    `s` is the distance along the centre line from the first point, and an offset is the distance to the left
    of the centre line, both in metres. An open road continues straight for `overrun_m` past each end, where
    `s` is below 0 or above `length`.
    """

    def __init__(
        self, points: Sequence[RoutePoint], closed: bool, surface: str, width_m: float, overrun_m: float = 0.0
    ) -> None:
        points = _distinct_points(points, closed)
        fine, through = trace(np.array([(point.x, point.y) for point in points]), closed)
        distance = np.append(0, np.cumsum(np.hypot(*np.diff(fine, axis=0).T)))
        self.closed = closed
        self.length = float(distance[-1])
        steps = round(self.length / STEP_M)
        self.step = self.length / steps
        extra = 0 if closed else ceil(overrun_m / self.step)
        stop = steps if closed else steps + extra + 1
        self.s: Floats = np.arange(-extra, stop) * self.step
        self.first_s = float(self.s[0])
        self.count = len(self.s)

        def coordinate(values: Floats) -> Floats:
            """Resample one coordinate at `self.s`, extending it in a straight line past each end."""
            start, end = (np.diff(values) / np.maximum(np.diff(distance), 1e-9))[[0, -1]]
            beyond = start * np.minimum(self.s, 0) + end * np.maximum(self.s - self.length, 0)
            return np.asarray(np.interp(self.s, distance, values) + beyond)

        self.x, self.y = coordinate(fine[:, 0]), coordinate(fine[:, 1])
        dx, dy = rate(self.x, closed), rate(self.y, closed)
        self.heading: Floats = np.arctan2(dy, dx)
        self.tangent_x: Floats = np.cos(self.heading)
        self.tangent_y: Floats = np.sin(self.heading)
        self.curvature = smooth(curvature(self.x, self.y, closed), 1.5, closed)

        self._knots = np.interp(np.arange(len(points)), through, distance)
        self.left = self._interpolate([p.left_m or (p.width_m or width_m) / 2 for p in points], 1.5)
        self.right = self._interpolate([p.right_m or (p.width_m or width_m) / 2 for p in points], 1.5)
        self.height = self._interpolate([point.height_m for point in points], 5)
        self.grade = rate(self.height, closed) / self.step
        self.cross_slope = self._interpolate([-tan(radians(point.bank_deg)) for point in points], 3)
        """Rise of the road surface per metre to the left, at each sample."""
        kinds = []
        for point in points:
            # A surface continues until a later point names another.
            surface = point.surface or surface
            kinds.append(surfaces()[surface].index)
        self.surface = np.array(kinds)[np.maximum(np.searchsorted(self._knots, self.s, "right") - 1, 0)]
        self._line: Floats | None = None
        self._cache_as_lists()

    def _cache_as_lists(self) -> None:
        # In the tick, plain floats are several times faster than numpy's.
        self._xs: list[float] = self.x.tolist()
        self._ys: list[float] = self.y.tolist()
        self._txs: list[float] = self.tangent_x.tolist()
        self._tys: list[float] = self.tangent_y.tolist()
        self._bends: list[float] = self.curvature.tolist()
        self.lefts: list[float] = self.left.tolist()
        self.rights: list[float] = self.right.tolist()

    def reversed(self) -> "Road":
        """Return a copy of this road that runs the other way. A closed road keeps its first sample."""
        order = -np.arange(self.count) if self.closed else np.arange(self.count)[::-1]
        road = copy(self)
        road._line = None
        road.x = self.x[order]
        road.y = self.y[order]
        road.height = self.height[order]
        road.left = self.right[order]
        road.right = self.left[order]
        road.surface = self.surface[order]
        road.tangent_x, road.tangent_y = -self.tangent_x[order], -self.tangent_y[order]
        road.heading = np.arctan2(road.tangent_y, road.tangent_x)
        road.curvature = -self.curvature[order]
        road.grade = -self.grade[order]
        road.cross_slope = -self.cross_slope[order]
        road._cache_as_lists()
        return road

    def _interpolate(self, values: Sequence[float | None], reach: float) -> Floats:
        """Turn `values`, one per point that defines the road, into one value per road sample.

        The values are interpolated, and then smoothed over `reach` samples. Values of None are skipped. If
        all are None, the result is 0 everywhere.
        """
        given = [(at, value) for at, value in zip(self._knots, values, strict=True) if value is not None]
        if not given:
            given = [(0.0, 0.0)]
        knots, known = zip(*given, strict=True)
        period = self.length if self.closed else None
        return smooth(np.interp(self.s, knots, known, period=period), reach, self.closed)

    @property
    def line(self) -> Floats:
        """The racing line's offset to the left of the centre line at each sample, in metres."""
        if self._line is None:
            self._line = racing_line(self.x, self.y, self.heading, self.left, self.right, self.closed)
        return self._line

    def wrap(self, index: int) -> int:
        """Return a valid sample index: wrapped around on a closed road, or clamped on an open one."""
        return index % self.count if self.closed else max(0, min(self.count - 1, index))

    def index_at(self, s: float) -> int:
        """Return the index of the sample nearest to the distance `s` along the road."""
        index = round((s - self.first_s) / self.step)
        return index if 0 <= index < self.count else self.wrap(index)

    def read(self, values: list[float], s: float) -> float:
        """Interpolate `values`, which has one item per sample, at the distance `s` along the road."""
        steps = (s - self.first_s) / self.step
        index = floor(steps)
        if 0 <= index < self.count - 1:
            before = values[index]
            after = values[index + 1]
        else:
            before = values[self.wrap(index)]
            after = values[self.wrap(index + 1)]
        return before + (steps - index) * (after - before)

    def gap(self, start: float, end: float) -> float:
        """Return how far `end` is ahead of `start`, in metres. On a closed road, take the shorter way."""
        half = self.length / 2
        return (end - start + half) % self.length - half if self.closed else end - start

    def pose(self, s: float, offset: float = 0.0) -> tuple[float, float, float]:
        """Return the map x, y and heading at `s` metres along the road and `offset` metres to the left."""
        i = self.index_at(s)
        along = self.gap(self.first_s + i * self.step, s)
        heading = atan2(self._tys[i], self._txs[i]) + 0.5 * along * self._bends[i]
        x, y = self._xs[i] + along * cos(heading), self._ys[i] + along * sin(heading)
        heading += 0.5 * along * self._bends[i]
        return x - offset * sin(heading), y + offset * cos(heading), heading

    def resolve(self, index: int, x: float, y: float) -> tuple[float, float]:
        """Return the components of the vector `(x, y)` along the road and to its left, at sample `index`."""
        tx, ty = self._txs[index], self._tys[index]
        return x * tx + y * ty, y * tx - x * ty

    def locate(self, x: float, y: float, hint: int) -> tuple[int, float, float]:
        """Return the nearest sample's index, the distance along the road and the left offset of `(x, y)`.

        The search walks along the road from sample `hint` and stops when the samples stop getting nearer. So
        it costs the same on any length of road, and stays on the same stretch at a crossing.
        """
        xs = self._xs
        ys = self._ys
        count = self.count
        i = hint
        dx, dy = x - xs[i], y - ys[i]
        direction = 1 if dx * self._txs[i] + dy * self._tys[i] > 0 else -1
        while self.closed or 0 <= i + direction < count:
            j = (i + direction) % count
            ex, ey = x - xs[j], y - ys[j]
            if not ex * ex + ey * ey < dx * dx + dy * dy:
                break
            i = j
            dx, dy = ex, ey
        tx, ty = self._txs[i], self._tys[i]
        offset = dy * tx - dx * ty
        # A metre on the inside of a bend covers more than a metre of the centre line.
        along = (dx * tx + dy * ty) / max(0.5, 1.0 - offset * self._bends[i])
        return i, self.first_s + i * self.step + along, offset

    def nearest(self, x: float, y: float) -> int:
        """Return the index of the road sample nearest to `(x, y)`, by searching the whole road.

        This is too slow to call in every simulation tick. Use `locate` there.
        """
        return int(np.argmin(np.hypot(self.x - x, self.y - y)))

    def outside(self, index: int, offset: float) -> float:
        """Return how many metres a point is beyond the road's edge. The result is negative on the road.

        The point is `offset` metres to the left of the centre line, at sample `index`.
        """
        return offset - self.lefts[index] if offset > 0 else -offset - self.rights[index]


def rough_length(points: Sequence[RoutePoint], closed: bool) -> float:
    """Return the total length of the straight lines that join `points`, in metres."""
    positions = [(point.x, point.y) for point in points]
    ends = positions[1:]
    if closed:
        ends += positions[:1]
    return sum(map(dist, positions, ends))


def _distinct_points(points: Sequence[RoutePoint], closed: bool) -> list[RoutePoint]:
    """Return `points` without consecutive repeats. Raise `InputError` if they cannot make a road."""
    kept = [points[0]]
    for point in points[1:]:
        if hypot(point.x - kept[-1].x, point.y - kept[-1].y) > SAME_POINT_M:
            kept.append(point)
    while closed and len(kept) > 1 and rough_length([kept[0], kept[-1]], False) <= SAME_POINT_M:
        kept.pop()
    if closed and len(kept) < 3:
        raise InputError("a circuit needs 3 different points; for a stage, set closed = false")
    length = rough_length(kept, closed)
    if not MIN_LENGTH_M <= length <= MAX_LENGTH_M:
        limits = f"{MIN_LENGTH_M:g} m to {MAX_LENGTH_M / 1000:g} km"
        raise InputError(f"the road is {length:.0f} m long, and must be from {limits}; points are in metres")
    return kept
