"""Finds which of many places lie in a box, without looking at them all."""

from functools import cached_property

import numpy as np
import shapely

from racer.track.spline import Floats, Ints


class PointIndex:
    """The index is built when it is first asked."""

    def __init__(self, x: Floats, y: Floats) -> None:
        self._x, self._y = x, y

    @cached_property
    def _tree(self) -> shapely.STRtree:
        return shapely.STRtree(np.asarray(shapely.points(self._x, self._y)))

    def within(self, west: float, south: float, east: float, north: float) -> Ints:
        """The indices of those in a box, in order."""
        return np.sort(self._tree.query(shapely.box(west, south, east, north)))
