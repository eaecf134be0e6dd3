"""Look-up curves and tables, with `clamp` and `approach`."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise


def clamp(value: float, low: float = 0.0, high: float = 1.0) -> float:
    """Return `value`, limited to the range from `low` to `high`."""
    if value < low:
        return low
    if value > high:
        return high
    return value


def approach(value: float, target: float, step: float) -> float:
    """Return `value`, moved toward `target` by at most `step`."""
    return clamp(target, value - step, value + step)


def _axis(values: Iterable[float], name: str) -> tuple[float, ...]:
    axis = tuple(float(value) for value in values)
    if not axis:
        raise ValueError(f"{name} needs at least one value")
    for before, after in pairwise(axis):
        if not after > before:
            raise ValueError(f"{name} must rise, but {after:g} follows {before:g}")
    return axis


def _between(axis: Sequence[float], at: float) -> tuple[int, int, float]:
    """Return the indices of the two values in `axis` that lie on either side of `at`.

    The third item returned is how far `at` lies from the first value to the second, 0..1.
    """
    upper = bisect_right(axis, at)
    if upper == 0:
        return 0, 0, 0.0
    lower = upper - 1
    if upper == len(axis):
        return lower, lower, 0.0
    return lower, upper, (at - axis[lower]) / (axis[upper] - axis[lower])


@dataclass(frozen=True, slots=True, init=False)
class Curve:
    """A piecewise-linear curve through `(x, y)` points, constant beyond its ends. Call it: `curve(x)`.

    Raises `ValueError` if there are no `points`, or if their x values do not increase.
    """

    xs: tuple[float, ...]
    """The x value of each point, in increasing order."""
    ys: tuple[float, ...]
    """The y value of each point."""

    def __init__(self, points: Iterable[Sequence[float]]) -> None:
        pairs = list(points)
        object.__setattr__(self, "xs", _axis((x for x, _ in pairs), "a curve's x"))
        object.__setattr__(self, "ys", tuple(float(y) for _, y in pairs))

    @property
    def points(self) -> list[tuple[float, float]]:
        """The `(x, y)` points."""
        return list(zip(self.xs, self.ys, strict=True))

    def __call__(self, x: float) -> float:
        xs, ys = self.xs, self.ys
        upper = bisect_right(xs, x)
        if upper == 0:
            return ys[0]
        if upper == len(xs):
            return ys[-1]
        x0, y0 = xs[upper - 1], ys[upper - 1]
        return y0 + (x - x0) / (xs[upper] - x0) * (ys[upper] - y0)


@dataclass(frozen=True, slots=True, init=False)
class Table:
    """A 2D look-up table, interpolated between cells and constant beyond its edges. Call it: `table(x, y)`.

    Raises `ValueError` if `xs` or `ys` is empty or does not increase, or if `rows` has the wrong size.
    """

    xs: tuple[float, ...]
    """The x value of each column, in increasing order."""
    ys: tuple[float, ...]
    """The y value of each row, in increasing order."""
    rows: tuple[tuple[float, ...], ...]
    """The table's values: one row for each y, with one value for each x."""

    def __init__(self, xs: Iterable[float], ys: Iterable[float], rows: Iterable[Iterable[float]]) -> None:
        object.__setattr__(self, "xs", _axis(xs, "a table's x"))
        object.__setattr__(self, "ys", _axis(ys, "a table's y"))
        object.__setattr__(self, "rows", tuple(tuple(float(cell) for cell in row) for row in rows))
        if len(self.rows) != len(self.ys) or any(len(row) != len(self.xs) for row in self.rows):
            raise ValueError(f"the table needs {len(self.ys)} rows (one per y) of {len(self.xs)} values")

    def __call__(self, x: float, y: float) -> float:
        left, right, across = _between(self.xs, x)
        lower, upper, up = _between(self.ys, y)
        below, above = self.rows[lower], self.rows[upper]
        first = below[left] + across * (below[right] - below[left])
        second = above[left] + across * (above[right] - above[left])
        return first + up * (second - first)
