"""A spatial index that finds the points in a box."""

from functools import cached_property

import numpy as np
import shapely

from racer.track.spline import Floats, Ints


class PointIndex:
    """A spatial index of points, built at the first query."""

    def __init__(self, x: Floats, y: Floats) -> None:
        self._x, self._y = x, y

    @cached_property
    def _tree(self) -> shapely.STRtree:
        return shapely.STRtree(np.asarray(shapely.points(self._x, self._y)))

    def within(self, west: float, south: float, east: float, north: float) -> Ints:
        """Return the indices of the points inside a box, in ascending order."""
        return np.sort(self._tree.query(shapely.box(west, south, east, north)))
