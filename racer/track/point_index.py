"""A spatial index that finds the points in a box."""

import numpy as np

from racer.track.spline import Floats, Ints


class PointIndex:
    """A spatial index of points, which are sorted along the axis that they spread furthest on."""

    def __init__(self, x: Floats, y: Floats) -> None:
        self._is_wide = len(x) == 0 or np.ptp(x) >= np.ptp(y)
        along, across = (x, y) if self._is_wide else (y, x)
        self._order = np.argsort(along)
        self._along = along[self._order]
        self._across = across[self._order]

    def within(self, west: float, south: float, east: float, north: float) -> Ints:
        """Return the indices of the points inside a box, in ascending order."""
        start, end, low, high = (west, east, south, north) if self._is_wide else (south, north, west, east)
        band = slice(np.searchsorted(self._along, start, "left"), np.searchsorted(self._along, end, "right"))
        across = self._across[band]
        return np.sort(self._order[band][(across >= low) & (across <= high)])
