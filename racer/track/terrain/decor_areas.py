"""Decorative water, fields and cliffs, which do not affect the cars."""

import math

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from racer.track.landscapes import STRUCTURES, Landscape
from racer.track.level_schema import Area, LevelFile
from racer.track.road import Road
from racer.track.spline import Floats
from racer.track.terrain.chunk_baker import FAR_M, patch_shape
from racer.track.terrain.heights import waves

MAX_DISTANCE_M = 14.0
"""The cap on a point's computed distance to the outline of a decorative area, in metres.

It applies both inside and outside the area.
"""
_SHORES_M = {"water": 2.6, "harbour": 1.6, "ice": 1.0, "paving": 0.9}
"""Gap to leave between the barriers and each kind of decorative area, in metres.

A decorative area does not change the grip, so water or ice inside the barriers would mislead the driver.
"""
_ROUNDING_M = 2.0
_CRAG_GAP_M = 5.5
"""Minimum distance from a barrier to the foot of a cliff, in metres."""
_CRAG_STEEPNESS_M = 30.0
_ROCKY_M = 5.0
_EVENT_CLEARING_M = 66.0
"""Radius around the start and finish lines that is kept free of cliffs, in metres."""
_PROP_CLEARING_M = 11.0
"""Radius around each structure in the level file that is kept free of cliffs, in metres."""
_FACETS = ((19.0, 0.3, 2.8), (12.3, 1.45, 2.2), (7.1, 2.5, 1.1))
"""The zigzag waves that are added to a cliff's outline to make it look jagged.

Each is (wavelength in metres, direction in radians, depth in metres).
"""


class DecorAreas:
    """Finds the decorative areas and the cliffs near any point of a level."""

    def __init__(self, file: LevelFile, landscape: Landscape, arena: BaseGeometry, road: Road | None) -> None:
        # Areas of the same kind and colour are merged, so that a stream has no bank across its mouth.
        groups: dict[object, list[Area]] = {}
        for index, area in enumerate(file.areas):
            key = (area.kind, area.color) if area.kind in _SHORES_M else index
            groups.setdefault(key, []).append(area)
        self._areas = [group[0] for group in groups.values()]
        self._verge_m = file.route.verge_m if file.route else 0.0
        # Cliffs are placed by their distance from a road, so they could end up inside an arena.
        self.crags = landscape.crags if file.route and not file.arena else 0.0
        fords = shapely.union_all([patch_shape(patch) for patch in file.patches if patch.surface == "wet"])
        self._shapes = [_merged_shape(group, arena, fords) for group in groups.values()]
        self._outlines = [shape if shape.is_empty else shape.boundary for shape in self._shapes]
        shapely.prepare(self._shapes)
        self._tree = shapely.STRtree(self._shapes)
        lines = [road.pose(s)[:2] for s in (0.0, road.length)] if road else []
        self._clearings = [(x, y, _EVENT_CLEARING_M) for x, y in lines]
        for prop in file.props:
            if prop.kind in STRUCTURES:
                self._clearings.append((prop.at[0], prop.at[1], _PROP_CLEARING_M))
        self._clearing_tree = shapely.STRtree(
            [
                shapely.Point(x, y).buffer(radius + FAR_M, cap_style="square")
                for x, y, radius in self._clearings
            ]
        )

    def areas(self, x: Floats, y: Floats) -> list[tuple[Area, Floats]]:
        """Return each decorative area near the points `(x, y)`, with how far inside it each point is.

        The areas are listed bottom layer first. The distances are to the area's outline, in metres, and are
        negative outside the area.
        """
        if not self._areas:
            return []
        box = (
            x.min() - MAX_DISTANCE_M,
            y.min() - MAX_DISTANCE_M,
            x.max() + MAX_DISTANCE_M,
            y.max() + MAX_DISTANCE_M,
        )
        found = []
        for index in sorted(self._tree.query(shapely.box(*box), "intersects")):
            outline = shapely.clip_by_rect(self._outlines[index], *box)
            distance = np.full(x.shape, MAX_DISTANCE_M)
            if not outline.is_empty:
                distance = np.minimum(shapely.distance(outline, shapely.points(x, y)), MAX_DISTANCE_M)
            inside = shapely.contains_xy(self._shapes[index], x, y)
            found.append((self._areas[index], np.where(inside, distance, -distance)))
        return found

    def is_rocky(self, x: float, y: float) -> bool:
        """Return whether there could be a cliff at or near `(x, y)`.

        This is an estimate that ignores roads and decorative areas, so no chunk of ground has to be computed.
        """
        depth = self.crag_depth(np.array([x]), np.array([y]), np.array([np.inf]), [])
        return bool(depth[0] > -_ROCKY_M)

    def crag_depth(self, x: Floats, y: Floats, edge: Floats, areas: list[tuple[Area, Floats]]) -> Floats:
        """Return how far each point is inside a cliff, in metres from its foot. Outside is negative.

        `edge` is each point's distance from the road's edge, and `areas` is the result of `self.areas`.
        """
        broad = _CRAG_STEEPNESS_M * (waves(x, y, 0.7, 7.0) + 2.4 * (self.crags - 0.5))
        depth = np.minimum(broad, edge - self._verge_m - _CRAG_GAP_M)
        for area, inside in areas:
            if area.kind != "snow":
                depth = np.minimum(depth, -2 * inside - 5)
        for index in self._clearing_tree.query(shapely.box(x.min(), y.min(), x.max(), y.max())):
            east, north, radius = self._clearings[index]
            depth = np.minimum(depth, np.hypot(x - east, y - north) - radius)
        for length, angle, size in _FACETS:
            turns = (x * math.cos(angle) + y * math.sin(angle)) / length
            depth = depth + size * (2 * np.abs(turns % 1 - 0.5) - 0.5)
        return np.asarray(depth)


def _merged_shape(group: list[Area], arena: BaseGeometry, fords: BaseGeometry) -> BaseGeometry:
    """Return the union of the decorative areas in `group`, kept clear of the drivable `arena`.

    Only the kinds of area in `_SHORES_M`, such as water and ice, are cut back. Water may still reach into the
    arena within `fords`, which are the level's patches of wet surface.
    """
    area = group[0]
    shape = shapely.union_all([patch_shape(part) for part in group])
    if area.kind not in _SHORES_M:
        return shape
    shore = _SHORES_M[area.kind]
    dry = grown(arena.intersection(grown(shape, 2 * shore, 2)), shore, 3)
    shape = shape.difference(dry.difference(fords) if area.kind == "water" else dry)
    if area.kind in ("harbour", "paving"):
        return shape
    return grown(grown(grown(shape, -_ROUNDING_M, 4), 2 * _ROUNDING_M, 4), -_ROUNDING_M, 4)


def grown(shape: BaseGeometry, distance: float, quad_segs: int) -> BaseGeometry:
    """Return `shape` expanded by `distance`, or shrunk if `distance` is negative.

    Each part is buffered separately, since buffering the whole takes time quadratic in the number of parts.
    """
    return shapely.union_all(shapely.buffer(shapely.get_parts(shape), distance, quad_segs=quad_segs))
