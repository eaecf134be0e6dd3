"""Constant-time look-up of the ground's height and surface.

The ground is divided into square tiles called chunks. Each is computed ("baked") when it is first needed.
"""

from abc import ABC, abstractmethod
from math import floor
from typing import Any, Final, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from racer.track.spline import Floats, Ints, weights_between
from racer.track.surfaces import Surface, surfaces
from racer.track.terrain.chunk_baker import CHUNK_M, FAR_M, NODES, ChunkBaker, ChunkGrids

CELLS_PER_M: Final = 4
"""Number of cells per metre in the grid that records which surface, such as gravel, is where."""
MAX_CACHED_CHUNKS: Final = 1200
_CELLS: Final = CHUNK_M * CELLS_PER_M
_PER_M: Final = 1.0 * CELLS_PER_M
_NOWHERE: Final = 2**60
"""A cell index far outside any level, which `Ground` stores to mean "no chunk was read yet"."""
_MIDDLES: Final = 1 + (np.arange(_CELLS) + 0.5) / CELLS_PER_M
"""The centre of each surface cell along one side of a ground chunk, in height grid coordinates.

Surface cells are finer than the height grid, so each value is a fractional index between its nodes.
"""
_NEAREST_NODES: Final = np.rint(_MIDDLES).astype(int)
_WEIGHTS: Final = weights_between(_MIDDLES, NODES).astype(np.float32)

Baked: TypeAlias = tuple[list[float], bytes]
"""One chunk of ground in a form that is fast to index: (heights, surface indices).

Both are flattened grids, with a height for each grid node and a surface index for each surface cell.
"""
Cached = TypeVar("Cached")


class GroundQuery(ABC):
    """The interface through which a vehicle looks up the ground's height and surface."""

    @abstractmethod
    def at(self, x: float, y: float) -> tuple[float, float, float, Surface]:
        """Return the height, the eastward slope, the northward slope and the surface at `(x, y)`."""


class FlatGround(GroundQuery):
    """Endless level ground of one surface."""

    def __init__(self, surface: Surface) -> None:
        self._answer = 0.0, 0.0, 0.0, surface

    def at(self, x: float, y: float) -> tuple[float, float, float, Surface]:
        return self._answer


class Ground(GroundQuery):
    """Looks up a level's height and surface at any position.

    The ground is divided into square chunks, and each is computed ("baked") when it is first needed. Wheels
    seldom leave the road, so `at` first bakes only the part of a chunk that is on or beside a road, which is
    much cheaper. The rest is baked when a query needs it. The results are the same either way.
    """

    def __init__(self, baker: ChunkBaker, default_surface: Surface) -> None:
        self.baker = baker
        self.default_surface = default_surface
        """The surface where there is no road and no patch."""
        self._surfaces = [*surfaces().values(), default_surface]
        self._chunks: dict[tuple[int, int], ChunkGrids] = {}
        self._baked: dict[tuple[int, int], Baked] = {}
        self._partial: set[tuple[int, int]] = set()
        """The (column, row) of each ground chunk that has so far been computed only on and beside a road."""
        # The chunk that was read last: its first cell, the offset of its node indices, and its data.
        self._first_column = _NOWHERE
        self._first_row = _NOWHERE
        self._node_shift = _NOWHERE
        self._heights: list[float] = []
        self._cells = b""

    def at(self, x: float, y: float) -> tuple[float, float, float, Surface]:
        column, row = floor(x * _PER_M), floor(y * _PER_M)
        across, up = column - self._first_column, row - self._first_row
        if across < 0 or across >= _CELLS or up < 0 or up >= _CELLS:
            key = (column // _CELLS, row // _CELLS)
            across, up = column % _CELLS, row % _CELLS
            self._heights, self._cells = self._baked.get(key) or self._bake_roadside(key)
            self._first_column = column - across
            self._first_row = row - up
            self._node_shift = (1 - key[1] * CHUNK_M) * NODES + 1 - key[0] * CHUNK_M
        metres_east, metres_north = column // CELLS_PER_M, row // CELLS_PER_M
        east, north = x - metres_east, y - metres_north
        heights = self._heights
        node = metres_north * NODES + metres_east + self._node_shift
        south_west = heights[node]
        north_west = heights[node + NODES]
        south_slope = heights[node + 1] - south_west
        twist = heights[node + NODES + 1] - north_west - south_slope
        slope_north = north_west - south_west + twist * east
        height = south_west + south_slope * east + slope_north * north
        # A height of nan means that one of the four nodes is beyond the roadside.
        if height != height:
            key = (column // _CELLS, row // _CELLS)
            if key in self._partial:
                self._heights, self._cells = self.bake_whole(key)
                return self.at(x, y)
        return (
            height,
            south_slope + twist * north,
            slope_north,
            self._surfaces[self._cells[up * _CELLS + across]],
        )

    def chunk(self, column: int, row: int) -> ChunkGrids:
        """Return the height and distance grids of one square chunk of ground, computing them if needed."""
        if (column, row) not in self._chunks:
            _cache(self._chunks, (column, row), self.baker.bake_grids(column, row))
        return self._chunks[column, row]

    def adopt(self, key: tuple[int, int], baked: Baked) -> None:
        """Store a whole chunk that was baked elsewhere, so that no tick has to bake it."""
        self._partial.discard(key)
        self._baked.pop(key, None)
        _cache(self._baked, key, baked)
        self._first_column = _NOWHERE

    def clear_cache(self) -> None:
        """Forget all the computed chunks of ground. They are computed again when they are needed."""
        self._chunks.clear()
        self._baked.clear()
        self._partial.clear()
        self._first_column = _NOWHERE

    def bake_whole(self, key: tuple[int, int]) -> Baked:
        """Bake, store and return all of the chunk at `(column, row)`, not only its roadside."""
        grids = self.chunk(*key)
        self._partial.discard(key)
        return _cache(self._baked, key, self._bake(grids.height, grids.edge, grids.sample, grids.patches))

    def _bake_roadside(self, key: tuple[int, int]) -> Baked:
        roadside = None if key in self._chunks else self.baker.bake_roadside_grids(*key)
        if roadside is None:
            return self.bake_whole(key)
        nodes, grids = roadside
        self._partial.add(key)

        patches = [(surface, _spread(nodes, distance, FAR_M)) for surface, distance in grids.patches]
        height = _spread(nodes, grids.height, np.nan)
        edge = _spread(nodes, grids.edge, FAR_M)
        sample = _spread(nodes, grids.sample, 0)
        return _cache(self._baked, key, self._bake(height, edge, sample, patches))

    def _bake(
        self, height: Floats, edge: Floats, sample: Ints, patches: list[tuple[Surface, Floats]]
    ) -> Baked:
        cells = np.full((_CELLS, _CELLS), len(self._surfaces) - 1, np.uint8)
        if edge.min() < 0:
            paving = self.baker.column("surface").take(sample).astype(np.uint8)
            np.copyto(cells, paving.take(_NEAREST_NODES, 1).take(_NEAREST_NODES, 0), where=_inside(edge))
        for surface, distance in patches:
            cells[_inside(distance)] = surface.index
        return height.ravel().tolist(), cells.tobytes()


def _spread(nodes: Ints, values: NDArray[Any], elsewhere: float) -> NDArray[Any]:
    """Return a chunk's grid with `values` at the flattened indices `nodes`, and `elsewhere` at the rest."""
    grid = np.full(NODES * NODES, elsewhere, values.dtype)
    grid[nodes] = values
    return grid.reshape(NODES, NODES)


def _inside(distance: Floats) -> NDArray[np.bool_]:
    """Return a mask of the surface cells of a ground chunk that lie inside a shape.

    `distance` is the distance to the shape's edge at each node of the chunk's coarser grid, negative inside.
    """
    # BLAS would share one large product among threads, which take far longer to start than it takes to run.
    strips = (_WEIGHTS @ distance).reshape(4, -1, NODES)
    return np.asarray(strips @ _WEIGHTS.T < 0).reshape(_CELLS, _CELLS)


def _cache(cache: dict[tuple[int, int], Cached], key: tuple[int, int], value: Cached) -> Cached:
    """Store and return `value`, first evicting the oldest entry if the cache is full."""
    if len(cache) >= MAX_CACHED_CHUNKS:
        del cache[next(iter(cache))]
    cache[key] = value
    return value
