"""Computes one square chunk of ground: its heights, and its distances to the roads and patches."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from racer.track.level_schema import Area, Patch, Shape
from racer.track.road import Road
from racer.track.spline import Floats, Ints, smoothstep
from racer.track.surfaces import Surface, surfaces
from racer.track.terrain.heights import BaseHeight, HeightShape

CHUNK_M: Final = 32
NODES: Final = CHUNK_M + 3
"""Number of grid points (nodes) along each side of a chunk, which is one square tile of ground.

Nodes are a metre apart, with one extra outside each edge so that slopes agree between chunks.
"""
FAR_M: Final = 24.0
"""Distance from a road's edge beyond which the road has no effect on the ground, in metres."""
_LEVEL_VERGE_M: Final = 4.0
"""Width of the strip beside a road that stays at the road's height, in metres."""
_ROADSIDE_M: Final = 2.5
"""Distance past the road's edge that is covered when only a chunk's roadside is computed.

It is in metres, and is enough for a wheel that is 1 m off the road.
"""
_STEPS: Floats = np.arange(NODES) - 1.0
_OWN_STEPS: Final = _STEPS[1:-1]
_SAMPLE_ROWS: Final = (
    "x",
    "y",
    "height",
    "s",
    "tangent_x",
    "tangent_y",
    "left",
    "right",
    "grade",
    "cross_slope",
)
_AROUND: Final = np.eye(NODES, k=-1) + np.eye(NODES) + np.eye(NODES, k=1)
"""`_AROUND @ grid @ _AROUND` is the sum of each node of a grid and its eight neighbours."""


@dataclass
class ChunkGrids:
    """One chunk's height and distance grids, each `NODES` by `NODES` and indexed `[y, x]`.

    Values are in metres. The distance to an edge is negative inside the road or patch.
    """

    height: Floats
    edge: Floats
    """Distance from each node to the nearest road's edge, capped at `FAR_M`."""
    main_edge: Floats
    """Distance from each node to the main road's edge, ignoring branches, capped at `FAR_M`."""
    sample: Ints
    """The index of the road sample nearest to each grid node.

    The samples of all roads are numbered together, as in the arrays that `ChunkBaker.column` returns.
    """
    offset: Floats
    """Each node's distance to the left of the nearest road's centre line."""
    along: Floats
    """Each node's distance along the nearest road."""
    patches: list[tuple[Surface, Floats]]
    """A (surface, distances) pair for each surface patch in this chunk, bottom layer first.

    `distances` is each grid node's distance to the patch's edge in metres, and is negative inside the patch.
    """


def patch_shape(patch: Shape) -> BaseGeometry:
    """Return the area that a patch covers, as a shapely geometry."""
    if patch.points is None:
        disc = shapely.Point(patch.center or (0, 0)).buffer(patch.radius_m or 0, quad_segs=24)
        return disc.boundary.buffer(patch.width_m / 2) if patch.width_m else disc
    if patch.width_m:
        line = shapely.LineString(patch.points)
        if isinstance(patch, Area) and patch.kind in ("paving", "paint", "field", "harbour"):
            return line.buffer(patch.width_m / 2, cap_style="flat")
        return line.buffer(patch.width_m / 2)
    return shapely.make_valid(shapely.Polygon(patch.points)).buffer(0)


def _chunk_box(west: float, south: float, margin: float) -> BaseGeometry:
    """Return the square that covers a ground chunk's grid nodes, plus `margin` metres on each side.

    `west` and `south` are the map coordinates of the chunk's south-west corner.
    """
    low, high = -1 - margin, CHUNK_M + 1 + margin
    return shapely.box(west + low, south + low, west + high, south + high)


def _beside_edge(inside: NDArray[np.bool_], rows: Ints, columns: Ints) -> NDArray[np.bool_]:
    """Return which of some grid nodes have a neighbour among them on the other side of a shape's edge."""
    sides = np.zeros((NODES, NODES))
    sides[rows, columns] = np.where(inside, -1.0, 1.0)
    is_mixed = np.abs(_AROUND @ sides @ _AROUND) < _AROUND @ np.abs(sides) @ _AROUND
    return np.asarray(is_mixed[rows, columns])


class ChunkBaker:
    """Computes ("bakes") the height and distance grids of chunks, which are square tiles of ground.

    The level's shapes are kept in spatial indexes, so that a chunk costs the same on any size of level.
    """

    def __init__(
        self,
        roads: Sequence[Road],
        base: BaseHeight,
        height_shapes: Sequence[HeightShape],
        patches: Sequence[Patch],
    ) -> None:
        self.roads = roads
        self._base = base
        self._height_shapes = height_shapes
        self.patches: list[tuple[Surface, BaseGeometry]] = []
        for patch in patches:
            shape = patch_shape(patch)
            if not shape.is_empty:
                self.patches.append((surfaces()[patch.surface], shape))
        self._columns: dict[str, Floats] = {}
        self._sample_table = np.array([self.column(name) for name in _SAMPLE_ROWS])
        self._reach = FAR_M + 2 + max((max(*road.lefts, *road.rights) for road in roads), default=0)
        self._sample_tree = shapely.STRtree(np.asarray(shapely.points(self.column("x"), self.column("y"))))
        self._height_tree = shapely.STRtree(
            [shapely.Point(hump.x, hump.y).buffer(1.1 * hump.reach, 4) for hump in height_shapes]
        )
        self._patch_tree = shapely.STRtree([shape for _, shape in self.patches])

    def column(self, name: str) -> Floats:
        """Return the `Road` array attribute called `name`, concatenated over all the roads."""
        if name not in self._columns:
            self._columns[name] = np.concatenate([getattr(road, name) for road in self.roads] or [[]])
        return self._columns[name]

    def bake_grids(self, column: int, row: int) -> ChunkGrids:
        """Compute the chunk whose south-west corner is `CHUNK_M` times `(column, row)`."""
        west, south = column * CHUNK_M, row * CHUNK_M
        x, y = np.meshgrid(west + _STEPS, south + _STEPS)
        near = self._nearby_samples(west, south)
        grids = self._compute_grids(
            west, south, _STEPS[None, :], _STEPS[:, None], self._base.height(x, y), near
        )
        for surface, shape in self._nearby_patches(west, south):
            distance = shapely.distance(shape.boundary, shapely.points(x, y))
            signed = np.where(shapely.contains_xy(shape, x, y), -distance, distance)
            grids.patches.append((surface, signed.astype(np.float32)))
        return grids

    def bake_roadside_grids(self, column: int, row: int) -> tuple[Ints, ChunkGrids] | None:
        """Compute only the grid nodes of a ground chunk that are on or just beside a road.

        Return the nodes' indices in the flattened grid, and grids with one value per node. Return None if
        there are no such nodes.

        The values match `bake_grids` exactly, except that a height is `nan` if it would depend on the terrain
        away from the road, and a distance to a patch is plus or minus `FAR_M` at a node that is not beside
        the patch's edge. Only the nodes beside an edge decide where it runs.
        """
        west, south = column * CHUNK_M, row * CHUNK_M
        near = self._nearby_samples(west, south)
        # A disc on every other sample covers the road well enough: a node that is missed costs only time.
        disc_samples = near[::2, None]
        radius = (
            np.maximum(self.column("left")[disc_samples], self.column("right")[disc_samples]) + _ROADSIDE_M
        )
        dx = west + _OWN_STEPS - self.column("x")[disc_samples]
        dy = south + _OWN_STEPS - self.column("y")[disc_samples]
        covered = (dx * dx)[:, None, :] < (radius * radius - dy * dy)[:, :, None]
        rows, columns = np.nonzero(covered.any(axis=0))
        if not len(rows):
            return None
        grids = self._compute_grids(
            west, south, _OWN_STEPS[columns], _OWN_STEPS[rows], np.zeros(len(rows)), near
        )
        grids.height[grids.edge > _LEVEL_VERGE_M] = np.nan
        x, y = west + _OWN_STEPS[columns], south + _OWN_STEPS[rows]
        for surface, shape in self._nearby_patches(west, south):
            inside = shapely.contains_xy(shape, x, y)
            if inside.any():
                beside = _beside_edge(inside, rows, columns)
                distance = np.full(len(rows), FAR_M, np.float32)
                distance[beside] = shapely.distance(shape.boundary, shapely.points(x[beside], y[beside]))
                grids.patches.append((surface, np.where(inside, -distance, distance)))
        return (rows + 1) * NODES + columns + 1, grids

    def _nearby_patches(self, west: float, south: float) -> list[tuple[Surface, BaseGeometry]]:
        """Return the patches that affect the chunk with this south-west corner, bottom layer first."""
        if not self.patches:
            return []
        found = self._patch_tree.query(_chunk_box(west, south, 1), "intersects")
        return [self.patches[index] for index in sorted(found)]

    def _nearby_samples(self, west: float, south: float) -> Ints:
        """Return the indices of the road samples that affect the chunk with this south-west corner."""
        return np.sort(self._sample_tree.query(_chunk_box(west, south, self._reach)))

    def _compute_grids(
        self, west: float, south: float, east: Floats, north: Floats, base: Floats, near: Ints
    ) -> ChunkGrids:
        """Compute heights, and distances to roads, at some grid nodes of a ground chunk.

        `(west, south)` is the chunk's corner, and the nodes are `east` and `north` metres from it. `base` is
        the terrain's height at each node before roads and height shapes are added. `near` has the indices of
        the nearby road samples.
        """
        zeros = np.zeros(base.shape, np.float32)
        grids = ChunkGrids(
            base, zeros + FAR_M, zeros + FAR_M, np.zeros(base.shape, np.int32), zeros, zeros, []
        )
        if len(near):
            self._add_roads(grids, near, west, south, east, north)
        if self._height_shapes:
            for index in sorted(self._height_tree.query(_chunk_box(west, south, 0))):
                x, y = np.broadcast_arrays(west + east, south + north)
                grids.height = grids.height + self._height_shapes[index].height(x, y)
        return grids

    def _add_roads(
        self, grids: ChunkGrids, near: Ints, west: float, south: float, east: Floats, north: Floats
    ) -> None:
        """Fill in the road distances of `grids`, and blend its heights toward the roads' heights."""

        datum = float(self.column("height")[near[0]])
        samples = self._sample_table.take(near, axis=1)
        samples[:3] -= [[west], [south], [datum]]
        x, y, heights, s, tx, ty, left, right, grade, cross_slope = samples.astype(np.float32)

        # Arrays are indexed by node, and then by sample.
        dx = east.astype(np.float32)[..., None] - x
        dy = north.astype(np.float32)[..., None] - y
        # The large arrays share one block and are updated in place, since new memory is slow to touch.
        shape = np.broadcast_shapes(dx.shape, dy.shape)
        along, offset, squared, outside, spare = np.empty((5, *shape), np.float32)
        np.add(np.multiply(dx, tx, out=along), np.multiply(dy, ty, out=spare), out=along)
        np.subtract(np.multiply(dy, tx, out=offset), np.multiply(dx, ty, out=spare), out=offset)
        np.add(np.multiply(dx, dx, out=squared), np.multiply(dy, dy, out=spare), out=squared)
        firsts = np.arange(0, along.size, len(near)).reshape(along.shape[:-1])

        def measure(best: Ints) -> tuple[Floats, Floats, Floats]:
            """Return where each grid node lies relative to the road sample that `best` selects for it.

            The three arrays are the distances ahead of the sample, left of the centre line and outside the
            road's edge, in metres.
            """
            ahead = along.take(firsts + best)
            aside = offset.take(firsts + best)
            # Past the end of a road, the distance along it counts too, which rounds the end off.
            distance = np.hypot(aside, np.maximum(np.abs(ahead) - 2, 0))
            return ahead, aside, np.minimum(distance - np.where(aside > 0, left[best], right[best]), FAR_M)

        np.sqrt(squared, out=outside)
        outside -= left if np.array_equal(left, right) else np.where(offset > 0, left, right)
        best = np.argmin(outside, axis=-1)
        own_along, own_offset, grids.edge = measure(best)
        grids.main_edge = grids.edge
        # The main road keeps its own surface and markings right across the mouth of a branch.
        main_count = int(np.searchsorted(near, self.roads[0].count))
        if 0 < main_count < len(near):
            main = np.argmin(outside[..., :main_count], axis=-1)
            grids.main_edge = measure(main)[2]
            best = np.where(grids.main_edge < 0, main, best)
            own_along, own_offset, _ = measure(best)
        elif not main_count:
            grids.main_edge = np.full_like(grids.edge, FAR_M)
        grids.sample = near[best].astype(np.int32)
        grids.offset = own_offset
        grids.along = s[best] + own_along

        # The height is a weighted mean of each sample's tilted plane, dominated by the nearest samples.
        # This stays smooth between roads at different heights, and makes crossing roads meet level.
        road_height = np.full_like(grids.height, datum)
        if heights.any() or cross_slope.any():
            planes = along.clip(-8, 8, out=along)
            planes *= grade
            planes += heights
            if cross_slope.any():
                planes += np.multiply(offset.clip(-right - 2, left + 2, out=spare), cross_slope, out=spare)
            # weight = (max(1 - squared / reach², 0) / (squared + 4))³
            weight = np.subtract(1, np.divide(squared, self._reach**2, out=outside), out=outside)
            np.maximum(weight, 0, out=weight)
            weight /= np.add(squared, 4, out=spare)
            weight *= np.multiply(weight, weight, out=spare)
            planes *= weight
            road_height += planes.sum(axis=-1) / np.maximum(weight.sum(axis=-1), 1e-30)
        base_share = smoothstep(_LEVEL_VERGE_M, FAR_M, grids.edge)
        grids.height = road_height + base_share * (grids.height - road_height)
