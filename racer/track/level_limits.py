"""Complexity limits, which reject a level that is too large or too dense although each value is in range.

The cost of building the ground, the barriers and the scenery grows with the length of every line, and with
the square of the number of things that overlap.
"""

from collections.abc import Sequence
from math import tau

import numpy as np
import shapely

from racer.files.toml_document import TomlDocument
from racer.files.toml_lines import KeyPath
from racer.track.level_schema import MAX_LIST_POINTS, LevelFile, Shape
from racer.track.road import STEP_M, Road
from racer.track.spline import Floats
from racer.track.terrain.chunk_baker import patch_shape
from racer.track.terrain.heights import HeightShape

CELL_M = 50.0
"""Side length of the map squares that are used to check whether a level is too crowded, in metres."""
MAX_ROAD_IN_CELL_M = 1000.0
MAX_LINE_IN_CELL_M = 5000.0
MAX_POINTS_IN_CELL = 2000
MAX_PROPS_IN_CELL = 500
MAX_CROSSINGS = 100
MAX_BARRIERS_M = 200_000.0
MAX_OUTLINES_M = 1_000_000.0
MAX_OVERLAPPING = 50
_LINE_STEP_M = 5.0
_IN_CELL = f"in a square of {CELL_M:g} m"


def check_limits(
    file: LevelFile, roads: Sequence[Road], height_shapes: Sequence[HeightShape], document: TomlDocument
) -> None:
    """Raise `InputError` if a level is too large or too crowded to build.

    The props and shapes in `file` must already have map positions, not positions along the route.
    """
    count, near = _fullest_cell([np.column_stack([road.x, road.y]) for road in roads])
    if count * STEP_M > MAX_ROAD_IN_CELL_M:
        problem = f"the road passes {near} too often: the limit is {MAX_ROAD_IN_CELL_M:g} m of it {_IN_CELL}"
        raise document.error(("route", "points"), f"{problem}; give one lap, in metres")
    count, near = _fullest_cell([np.array([prop.at]) for prop in file.props])
    if count > MAX_PROPS_IN_CELL:
        raise document.error(
            ("props",), f"{count} stand {near}, over the limit of {MAX_PROPS_IN_CELL} {_IN_CELL}"
        )
    arena = [np.array([*file.arena, file.arena[0]])] if file.arena else []
    _check_lines(arena, MAX_BARRIERS_M, ("arena",), document)
    _check_lines(
        [np.array(barrier.points) for barrier in file.barriers], MAX_BARRIERS_M, ("barriers",), document
    )
    for name, shapes in (("patches", file.patches), ("areas", file.areas)):
        outlines = [_outline(shape) for shape in shapes]
        _check_lines(outlines, MAX_OUTLINES_M, (name,), document)
        for index, outline in enumerate(outlines):
            count = _count_self_crossings(outline)
            if count > MAX_CROSSINGS:
                problem = f"it crosses itself {count} times, over the limit of {MAX_CROSSINGS}"
                raise document.error((name, index, "points"), f"{problem}; list its points in order")
        _check_overlaps(shapes, name, document)
    circles = [(hump.x, hump.y, hump.reach) for hump in height_shapes]
    x, y, reach = np.array(circles).reshape(-1, 3).T
    for index, hump in enumerate(height_shapes):
        overlaps = (x - hump.x) ** 2 + (y - hump.y) ** 2 < reach * reach
        count = int(overlaps.sum())
        if count > MAX_OVERLAPPING:
            raise document.error(("heights", index), _overlap_message(count))


def _count_self_crossings(line: Floats) -> int:
    if shapely.LineString(line).is_simple:
        return 0
    pieces = np.asarray(shapely.linestrings(np.stack([line[:-1], line[1:]], axis=1)))
    return len(shapely.STRtree(pieces).query(pieces, "crosses")[0]) // 2


def _overlap_message(count: int) -> str:
    return f"{count} overlap here, over the limit of {MAX_OVERLAPPING}"


def _check_overlaps(shapes: Sequence[Shape], name: str, document: TomlDocument) -> None:
    """Raise `InputError` if too many shapes overlap. Each shape is tested at one point inside it."""
    if len(shapes) > MAX_OVERLAPPING:
        tree = shapely.STRtree([patch_shape(shape) for shape in shapes])
        for index, position in enumerate(shapely.point_on_surface(tree.geometries)):
            count = len(tree.query(position, "intersects"))
            if count > MAX_OVERLAPPING:
                raise document.error((name, index), _overlap_message(count))


def _outline(shape: Shape) -> Floats:
    """Return a shape's rough outline. A disc becomes an octagon, and a stripe becomes its centre line."""
    if shape.points is None:
        turns = np.linspace(0, tau, 9)
        octagon = np.column_stack([np.cos(turns), np.sin(turns)])
        return np.asarray(octagon * (shape.radius_m or 0) + (shape.center or 0))
    return np.array(shape.points if shape.width_m else [*shape.points, shape.points[0]])


def _check_lines(lines: list[Floats], max_m: float, key: KeyPath, document: TomlDocument) -> None:
    """Raise `InputError` if a level's barriers or outlines, `lines`, are too long or too detailed.

    Length and number of points are both checked, in total and in each `CELL_M` square of the map. `max_m` is
    the limit on the total length, and `key` is the level file's key that the error points to.
    """
    points = sum(map(len, lines))
    if points > MAX_LIST_POINTS:
        raise document.error(key, f"{points} points in all, over the limit of {MAX_LIST_POINTS}")
    walked = [np.append(0, np.cumsum(np.hypot(*np.diff(line, axis=0).T))) for line in lines]
    length = sum(along[-1] for along in walked)
    if length > max_m:
        problem = f"the edges are {length / 1000:.0f} km long in all, over the limit of {max_m / 1000:g} km"
        raise document.error(key, problem)
    count, near = _fullest_cell(lines)
    if count > MAX_POINTS_IN_CELL:
        raise document.error(
            key, f"{count} points lie {near}, over the limit of {MAX_POINTS_IN_CELL} {_IN_CELL}"
        )
    steps = []
    for line, along in zip(lines, walked, strict=True):
        stops = np.arange(0, along[-1] + _LINE_STEP_M, _LINE_STEP_M)
        steps.append(np.column_stack([np.interp(stops, along, column) for column in line.T]))
    count, near = _fullest_cell(steps)
    if count * _LINE_STEP_M > MAX_LINE_IN_CELL_M:
        raise document.error(
            key, f"too many edges lie {near}: the limit is {MAX_LINE_IN_CELL_M:g} m of them {_IN_CELL}"
        )


def _fullest_cell(groups: list[Floats]) -> tuple[int, str]:
    """Find the `CELL_M` square of the map that holds the most points from the arrays in `groups`.

    Return the number of points in it, and its location as text for a message: "near [x, y]".
    """
    if not groups:
        return 0, ""
    positions = np.concatenate(groups)
    columns, rows = np.floor(positions / CELL_M).T
    _, firsts, counts = np.unique(columns + 1j * rows, return_index=True, return_counts=True)
    x, y = positions[firsts[counts.argmax()]]
    return int(counts.max()), f"near [{x:.0f}, {y:.0f}]"
