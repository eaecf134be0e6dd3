"""Answers "what is under this wheel?" in constant time, from squares baked as they are needed."""

from array import array
from math import floor
from typing import NamedTuple

import numpy as np

from racer.track.spline import stretch
from racer.track.surfaces import Surface, surfaces
from racer.track.survey import NODES, SQUARE_M, Survey, Surveyor

CELLS_PER_M = 4
"""How finely surfaces are told apart."""
MOST_SQUARES_KEPT = 1200
_CELLS = SQUARE_M * CELLS_PER_M


class Square(NamedTuple):
    """A survey, with its heights and surfaces in forms that are quick to index."""

    heights: "array[float]"
    cells: bytes
    survey: Survey


class Ground:
    """The height and surface at any place."""

    def __init__(self, surveyor: Surveyor, wild: Surface) -> None:
        self.surveyor = surveyor
        self.wild = wild
        """The surface where there is no road and no patch."""
        self._surfaces = list(surfaces().values())
        self._squares: dict[tuple[int, int], Square] = {}

    def at(self, x: float, y: float) -> tuple[float, float, float, Surface]:
        """The height, the slope to the east, the slope to the north, and the surface."""
        ix, iy = floor(x), floor(y)
        key = (ix // SQUARE_M, iy // SQUARE_M)
        heights, cells, _ = self._squares.get(key) or self.square(*key)
        east, north = x - ix, y - iy
        ix %= SQUARE_M
        iy %= SQUARE_M
        node = (iy + 1) * NODES + ix + 1
        south_west, north_west = heights[node], heights[node + NODES]
        south_slope = heights[node + 1] - south_west
        twist = heights[node + NODES + 1] - north_west - south_slope
        slope_north = north_west - south_west + twist * east
        cell = floor(y * CELLS_PER_M) % _CELLS * _CELLS + floor(x * CELLS_PER_M) % _CELLS
        height = south_west + south_slope * east + slope_north * north
        return height, south_slope + twist * north, slope_north, self._surfaces[cells[cell]]

    def square(self, column: int, row: int) -> Square:
        """One square, baked now if it is not kept."""
        if (column, row) not in self._squares:
            if len(self._squares) >= MOST_SQUARES_KEPT:
                del self._squares[next(iter(self._squares))]
            self._squares[column, row] = self._bake(self.surveyor.survey(column, row))
        return self._squares[column, row]

    def _bake(self, survey: Survey) -> Square:
        middles = 1 + (np.arange(_CELLS) + 0.5) / CELLS_PER_M
        cells = np.full((_CELLS, _CELLS), self.wild.index, np.uint8)
        if survey.edge.min() < 0:
            nodes = np.rint(middles).astype(int)
            paving = self.surveyor.column("surface").take(survey.sample).astype(np.uint8)[nodes][:, nodes]
            cells = np.where(stretch(survey.edge, middles, middles) < 0, paving, cells)
        for surface, distance in survey.patches:
            cells[stretch(distance, middles, middles) < 0] = surface.index
        return Square(array("d", survey.height.astype(np.float64).tobytes()), cells.tobytes(), survey)
