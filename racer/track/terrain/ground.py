"""Constant-time look-up of the ground's height and surface, from chunks that are baked on demand."""

from array import array
from math import floor
from typing import Any, NamedTuple, Protocol, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from racer.track.spline import Floats, Ints, weights_between
from racer.track.surfaces import Surface, surfaces
from racer.track.terrain.chunk_baker import CHUNK_M, FAR_M, NODES, ChunkBaker, ChunkGrids

CELLS_PER_M = 4
"""How finely surfaces are told apart."""
MAX_CACHED_CHUNKS = 1200
_CELLS, _PER_M = CHUNK_M * CELLS_PER_M, float(CELLS_PER_M)
_MIDDLES = 1 + (np.arange(_CELLS) + 0.5) / CELLS_PER_M
"""Where the middle of each cell lies among the nodes."""
_NEAREST_NODES = np.rint(_MIDDLES).astype(int)
_SOUTH_WEST_NODES = (_MIDDLES.astype(int)[:, None] * NODES + _MIDDLES.astype(int)).ravel().tolist()
"""The index of each cell's south-west node."""
_WEIGHTS = weights_between(_MIDDLES, NODES).astype(np.float32)

Baked: TypeAlias = tuple["array[float]", bytes]
Cached = TypeVar("Cached")


class GroundChunk(NamedTuple):
    """A baked chunk: its grids, with its heights and surfaces in forms that are quick to index."""

    heights: "array[float]"
    cells: bytes
    grids: ChunkGrids


class GroundQuery(Protocol):
    """Anything that a vehicle can drive on."""

    def at(self, x: float, y: float) -> tuple[float, float, float, Surface]:
        """The height, the slope to the east, the slope to the north, and the surface."""


class FlatGround:
    """Endless level ground of one surface."""

    def __init__(self, surface: Surface) -> None:
        self._answer = 0.0, 0.0, 0.0, surface

    def at(self, x: float, y: float) -> tuple[float, float, float, Surface]:
        """See `GroundQuery.at`."""
        return self._answer


class Ground:
    """The height and surface at any position.

    Wheels seldom leave the road, so for them only a chunk's roadside is baked, at a fraction of the cost.
    The rest follows if it is asked for, and the answers are the same either way.
    """

    def __init__(self, baker: ChunkBaker, default_surface: Surface) -> None:
        self.baker = baker
        self.default_surface = default_surface
        """The surface where there is no road and no patch."""
        self._surfaces = [*surfaces().values(), default_surface]
        self._chunks: dict[tuple[int, int], GroundChunk] = {}
        self._baked: dict[tuple[int, int], Baked] = {}

    def at(self, x: float, y: float) -> tuple[float, float, float, Surface]:
        """The height, the slope to the east, the slope to the north, and the surface."""
        column, row = floor(x * _PER_M), floor(y * _PER_M)
        key = (column // _CELLS, row // _CELLS)
        heights, cells = self._baked.get(key) or self._bake_roadside(key)
        east, north = x - column // CELLS_PER_M, y - row // CELLS_PER_M
        cell = row % _CELLS * _CELLS + column % _CELLS
        node = _SOUTH_WEST_NODES[cell]
        south_west, north_west = heights[node], heights[node + NODES]
        south_slope = heights[node + 1] - south_west
        twist = heights[node + NODES + 1] - north_west - south_slope
        slope_north = north_west - south_west + twist * east
        height = south_west + south_slope * east + slope_north * north
        # A height of nan means that one of the four nodes is beyond the roadside.
        if height != height and heights is not (whole := self.chunk(*key)).heights:
            self._baked[key] = whole.heights, whole.cells
            return self.at(x, y)
        return height, south_slope + twist * north, slope_north, self._surfaces[cells[cell]]

    def chunk(self, column: int, row: int) -> GroundChunk:
        """One whole chunk, baked now if it is not cached."""
        if (column, row) not in self._chunks:
            grids = self.baker.bake_grids(column, row)
            baked = self._bake(grids.height, grids.edge, grids.sample, grids.patches)
            _cache(self._chunks, (column, row), GroundChunk(*baked, grids))
        return self._chunks[column, row]

    def forget(self) -> None:
        """Free every chunk. They are baked again as they are needed."""
        self._chunks.clear()
        self._baked.clear()

    def _bake_roadside(self, key: tuple[int, int]) -> Baked:
        roadside = None if key in self._chunks else self.baker.bake_roadside_grids(*key)
        if roadside is None:
            return _cache(self._baked, key, self.chunk(*key)[:2])
        nodes, grids = roadside

        def spread(values: NDArray[Any], elsewhere: float) -> NDArray[Any]:
            grid = np.full(NODES * NODES, elsewhere, values.dtype)
            grid[nodes] = values
            return grid.reshape(NODES, NODES)

        patches = [(surface, spread(distance, FAR_M)) for surface, distance in grids.patches]
        full = spread(grids.height, np.nan), spread(grids.edge, FAR_M), spread(grids.sample, 0)
        return _cache(self._baked, key, self._bake(*full, patches))

    def _bake(
        self, height: Floats, edge: Floats, sample: Ints, patches: list[tuple[Surface, Floats]]
    ) -> Baked:
        cells = np.full((_CELLS, _CELLS), len(self._surfaces) - 1, np.uint8)
        if edge.min() < 0:
            paving = self.baker.column("surface").take(sample).astype(np.uint8)
            np.copyto(cells, paving.take(_NEAREST_NODES, 1).take(_NEAREST_NODES, 0), where=_inside(edge))
        for surface, distance in patches:
            cells[_inside(distance)] = surface.index
        return array("d", height.astype(np.float64).tobytes()), cells.tobytes()


def _inside(distance: Floats) -> NDArray[np.bool_]:
    """Which cells are in a shape, given each node's distance from it."""
    return np.asarray(_WEIGHTS @ distance @ _WEIGHTS.T < 0)


def _cache(cache: dict[tuple[int, int], Cached], key: tuple[int, int], value: Cached) -> Cached:
    if len(cache) >= MAX_CACHED_CHUNKS:
        del cache[next(iter(cache))]
    cache[key] = value
    return value
