"""Computes one square chunk of a level: its height, and its distance to every road and patch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from racer.track.level_schema import Area, Patch, Shape
from racer.track.road import Road
from racer.track.spline import Floats, Ints, smoothstep
from racer.track.surfaces import Surface, surfaces
from racer.track.terrain.heights import BaseHeight, HeightShape

CHUNK_M: Final = 32
NODES: Final = CHUNK_M + 3
"""Nodes are a metre apart, with one more outside each edge so that slopes agree between chunks."""
FAR_M: Final = 24.0
"""Beyond this distance from its edge, a road has no effect on the ground."""
_LEVEL_VERGE_M: Final = 4.0
_ROADSIDE_M: Final = 2.5
"""A roadside bake reaches this far beyond the edge, which holds a wheel that is a metre off the road."""
_STEPS: Floats = np.arange(NODES) - 1.0
_OWN_STEPS: Final = _STEPS[1:-1]


@dataclass
class ChunkGrids:
    """One chunk's height and distance grids, `NODES` by `NODES` and indexed `[y, x]`.

    Distances are negative inside their shape.
    """

    height: Floats
    edge: Floats
    """The distance to the nearest road's edge, up to `FAR_M`."""
    main_edge: Floats
    """The same, leaving branches out."""
    sample: Ints
    """That road's nearest sample, as an index into `ChunkBaker.column`."""
    offset: Floats
    """The distance to the left of that road's centre line."""
    along: Floats
    """The distance along that road."""
    patches: list[tuple[Surface, Floats]]
    """Each patch that reaches here, lowest first, with the distance to its edge."""


def patch_shape(patch: Shape) -> BaseGeometry:
    """The area that a patch covers."""
    if patch.points is None:
        disc = shapely.Point(patch.center or (0, 0)).buffer(patch.radius_m or 0, quad_segs=24)
        return disc.boundary.buffer(patch.width_m / 2) if patch.width_m else disc
    if patch.width_m:
        line = shapely.LineString(patch.points)
        if isinstance(patch, Area) and patch.kind in ("paving", "paint", "field", "harbour"):
            return line.buffer(patch.width_m / 2, cap_style="flat")
        return line.buffer(patch.width_m / 2)
    return shapely.make_valid(shapely.Polygon(patch.points)).buffer(0)


def _around(west: float, south: float, margin: float) -> BaseGeometry:
    low, high = -1 - margin, CHUNK_M + 1 + margin
    return shapely.box(west + low, south + low, west + high, south + high)


class ChunkBaker:
    """Computes the grids of ground chunks.

    It holds the level's shapes in spatial indexes, so that a chunk costs the same on any size of level.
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
        self.patches = [
            (surfaces()[patch.surface], shape)
            for patch in patches
            if not (shape := patch_shape(patch)).is_empty
        ]
        self._columns: dict[str, Floats] = {}
        self._reach = FAR_M + 2 + max((max(*road.lefts, *road.rights) for road in roads), default=0)
        self._sample_tree = shapely.STRtree(np.asarray(shapely.points(self.column("x"), self.column("y"))))
        self._height_tree = shapely.STRtree(
            [shapely.Point(m.x, m.y).buffer(1.1 * m.reach, 4) for m in height_shapes]
        )
        self._patch_tree = shapely.STRtree([shape for _, shape in self.patches])

    def column(self, name: str) -> Floats:
        """One of `Road`'s arrays, for all the roads end to end."""
        if name not in self._columns:
            self._columns[name] = np.concatenate([getattr(road, name) for road in self.roads] or [[]])
        return self._columns[name]

    def bake_grids(self, column: int, row: int) -> ChunkGrids:
        """Compute the chunk whose south-west corner is `CHUNK_M` times `(column, row)`."""
        west, south = column * CHUNK_M, row * CHUNK_M
        base = self._base.height(*np.meshgrid(west + _STEPS, south + _STEPS))
        return self._measure(west, south, _STEPS[None, :], _STEPS[:, None], base, self._near(west, south))

    def bake_roadside_grids(self, column: int, row: int) -> tuple[Ints, ChunkGrids] | None:
        """Compute only the nodes of a chunk that are on or just beside a road, if there are any.

        Returns their indices in the flattened grid, and grids with one value for each. These agree with
        `bake_grids` to the last bit, but have `nan` for any height that depends on the base height.
        """
        west, south = column * CHUNK_M, row * CHUNK_M
        near = self._near(west, south)
        # A disc on every other sample covers the road well enough: a node that is missed costs only time.
        some = near[::2, None]
        radius = np.maximum(self.column("left")[some], self.column("right")[some]) + _ROADSIDE_M
        dx, dy = west + _OWN_STEPS - self.column("x")[some], south + _OWN_STEPS - self.column("y")[some]
        covered = (dx * dx)[:, None, :] < (radius * radius - dy * dy)[:, :, None]
        rows, columns = np.nonzero(covered.any(axis=0))
        if not len(rows):
            return None
        grids = self._measure(west, south, _OWN_STEPS[columns], _OWN_STEPS[rows], np.zeros(len(rows)), near)
        grids.height[grids.edge > _LEVEL_VERGE_M] = np.nan
        return (rows + 1) * NODES + columns + 1, grids

    def _near(self, west: float, south: float) -> Ints:
        """The road samples that affect a chunk."""
        return np.sort(self._sample_tree.query(_around(west, south, self._reach)))

    def _measure(
        self, west: float, south: float, east: Floats, north: Floats, base: Floats, near: Ints
    ) -> ChunkGrids:
        """Compute the nodes `east` and `north` of the chunk's corner, whose base heights are `base`."""
        zeros = np.zeros(base.shape, np.float32)
        grids = ChunkGrids(
            base, zeros + FAR_M, zeros + FAR_M, np.zeros(base.shape, np.int32), zeros, zeros, []
        )
        if len(near):
            self._add_roads(grids, near, west, south, east, north)
        if self._height_shapes or self.patches:
            x, y = np.broadcast_arrays(west + east, south + north)
            for index in sorted(self._height_tree.query(_around(west, south, 0))):
                grids.height = grids.height + self._height_shapes[index].height(x, y)
            for index in sorted(self._patch_tree.query(_around(west, south, 1), "intersects")):
                surface, shape = self.patches[index]
                distance = shapely.distance(shape.boundary, shapely.points(x, y))
                signed = np.where(shapely.contains_xy(shape, x, y), -distance, distance)
                grids.patches.append((surface, signed.astype(np.float32)))
        return grids

    def _add_roads(
        self, grids: ChunkGrids, near: Ints, west: float, south: float, east: Floats, north: Floats
    ) -> None:
        def take(name: str, origin: float = 0.0) -> Floats:
            return (self.column(name)[near] - origin).astype(np.float32)

        # Arrays are indexed by node, and then by sample.
        dx = east.astype(np.float32)[..., None] - take("x", west)
        dy = north.astype(np.float32)[..., None] - take("y", south)
        tx, ty, left, right = take("tangent_x"), take("tangent_y"), take("left"), take("right")
        # The large ones share one block and are worked on in place, since fresh memory is slow to touch.
        shape = np.broadcast_shapes(dx.shape, dy.shape)
        along, offset, squared, outside, spare = np.empty((5, *shape), np.float32)
        np.add(np.multiply(dx, tx, out=along), np.multiply(dy, ty, out=spare), out=along)
        np.subtract(np.multiply(dy, tx, out=offset), np.multiply(dx, ty, out=spare), out=offset)
        np.add(np.multiply(dx, dx, out=squared), np.multiply(dy, dy, out=spare), out=squared)
        firsts = np.arange(0, along.size, len(near)).reshape(along.shape[:-1])

        def measure(best: Ints) -> tuple[Floats, Floats, Floats]:
            ahead, aside = along.take(firsts + best), offset.take(firsts + best)
            # Past the end of a road, the distance along it counts too, which rounds the end off.
            distance = np.hypot(aside, np.maximum(np.abs(ahead) - 2, 0))
            return ahead, aside, np.minimum(distance - np.where(aside > 0, left[best], right[best]), FAR_M)

        np.sqrt(squared, out=outside)
        outside -= left if np.array_equal(left, right) else np.where(offset > 0, left, right)
        best = np.argmin(outside, axis=-1)
        own_along, own_offset, grids.edge = measure(best)
        grids.main_edge = grids.edge
        # The main road keeps its own surface and markings right across the mouth of a branch.
        mains = int(np.searchsorted(near, self.roads[0].count))
        if 0 < mains < len(near):
            main = np.argmin(outside[..., :mains], axis=-1)
            grids.main_edge = measure(main)[2]
            best = np.where(grids.main_edge < 0, main, best)
            own_along, own_offset, _ = measure(best)
        elif not mains:
            grids.main_edge = np.full_like(grids.edge, FAR_M)
        grids.sample, grids.offset = near[best].astype(np.int32), own_offset
        grids.along = take("s")[best] + own_along

        # Each sample offers the height of its own tilted plane, and the nearest count by far the most. That
        # stays smooth between roads at different heights, and makes roads that cross meet on the level.
        datum = float(self.column("height")[near[0]])
        heights, grade, cross_slope = take("height", datum), take("grade"), take("cross_slope")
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
        wild = smoothstep(_LEVEL_VERGE_M, FAR_M, grids.edge)
        grids.height = road_height + wild * (grids.height - road_height)
