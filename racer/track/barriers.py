"""The barriers around the drivable area."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from racer.track.road import Road
from racer.track.spline import Floats

BARRIER_RADIUS_M = 0.6
"""Half a barrier's thickness, in metres.

pymunk has no continuous collision detection, so a fast car would pass through a thin barrier.
"""
BARRIER_HEIGHT_M = 1.0
"""A barrier's height, in metres, as used for drawing shadows and for casting rays.

Collisions ignore it: a barrier blocks a car however high the car is.
"""
BARRIER_CATEGORY = 2
"""The pymunk collision category bit of every solid object that does not move."""
_NARROWEST_ISLAND_M = 1.5
_TOLERANCE_M = 0.05
_BATCH_PIECES = 750
"""Number of short road polygons that `corridor` merges in one batch. They cover 3 km of road."""


@dataclass(frozen=True)
class Barrier:
    """A barrier's kind, and the points of its centre line."""

    kind: str
    points: Floats


def corridor(roads: Sequence[Road], verge_m: float) -> BaseGeometry:
    """Return the area covered by the roads and their verges. Its outline never crosses a road."""
    pieces: list[BaseGeometry] = []
    for road in roads:
        index = np.append(np.arange(0, road.count - 1, 2), 0 if road.closed else road.count - 1)
        center = np.column_stack([road.x, road.y])[index]
        normal = np.column_stack([-road.tangent_y, road.tangent_x])[index]
        left = center + normal * road.left[index, None]
        right = center - normal * road.right[index, None]
        corners = np.stack([left[:-1], left[1:], right[1:], right[:-1]], axis=1)
        pieces.extend(np.atleast_1d(np.asarray(shapely.convex_hull(shapely.linestrings(corners)))))
        if not road.closed:
            for end in (0, -1):
                pieces.append(shapely.Point(center[end]).buffer(max(road.lefts[end], road.rights[end])))
    # Merging and simplifying take more than linear time, so a long road is processed in batches.
    grown = [
        shapely.union_all(pieces[first : first + _BATCH_PIECES])
        .simplify(_TOLERANCE_M)
        .buffer(verge_m + BARRIER_RADIUS_M + _NARROWEST_ISLAND_M)
        for first in range(0, len(pieces), _BATCH_PIECES)
    ]
    if len(grown) == 1:
        return grown[0].buffer(-_NARROWEST_ISLAND_M).simplify(_TOLERANCE_M)
    # The fast simplifier repairs crossings afterwards, where the topology-preserving one checks as it goes.
    return (
        shapely.union_all(grown).buffer(-_NARROWEST_ISLAND_M).simplify(_TOLERANCE_M, preserve_topology=False)
    )


def fence(arena: BaseGeometry, kind: str) -> list[Barrier]:
    """Return barriers of type `kind` along every edge of `arena`, the drivable area.

    Each barrier's points are ordered so that the drivable area is on its left.
    """
    barriers = []
    for polygon in shapely.get_parts(arena):
        oriented = shapely.geometry.polygon.orient(polygon)
        barriers += [
            Barrier(kind, np.array(ring.coords)) for ring in (oriented.exterior, *oriented.interiors)
        ]
    return barriers
