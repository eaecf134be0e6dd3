"""Refuses a level whose every value is in range, but which is too much in all or in one place.

What the ground, the barriers and the scenery cost goes with the length of every line, and with the square
of how many things overlap.
"""

from collections.abc import Sequence
from math import tau

import numpy as np
import shapely

from racer.files.toml_document import TomlDocument
from racer.files.toml_lines import KeyPath
from racer.track.level_file import MAX_LIST_POINTS, LevelFile, Shape
from racer.track.road import STEP_M, Road
from racer.track.spline import Floats
from racer.track.terrain.chunk_baker import patch_shape
from racer.track.terrain.heights import HeightShape

PLOT_M = 50.0
MAX_ROAD_IN_PLOT_M = 1000.0
MAX_LINE_IN_PLOT_M = 5000.0
MAX_POINTS_IN_PLOT = 2000
MAX_PROPS_IN_PLOT = 500
MAX_CROSSINGS = 100
MAX_BARRIERS_M = 200_000.0
MAX_OUTLINES_M = 1_000_000.0
MAX_OVERLAPPING = 50
_LINE_STEP_M = 5.0
_IN_PLOT = f"in a square of {PLOT_M:g} m"


def check_crowding(
    file: LevelFile, roads: Sequence[Road], mounds: Sequence[HeightShape], document: TomlDocument
) -> None:
    """`file` has had its props and shapes placed on the map."""
    count, near = _fullest([np.column_stack([road.x, road.y]) for road in roads])
    if count * STEP_M > MAX_ROAD_IN_PLOT_M:
        problem = f"the road passes {near} too often: the limit is {MAX_ROAD_IN_PLOT_M:g} m of it {_IN_PLOT}"
        raise document.error(("route", "points"), f"{problem}; give one lap, in metres")
    count, near = _fullest([np.array([prop.at]) for prop in file.props])
    if count > MAX_PROPS_IN_PLOT:
        raise document.error(
            ("props",), f"{count} stand {near}, over the limit of {MAX_PROPS_IN_PLOT} {_IN_PLOT}"
        )
    arena = [np.array([*file.arena, file.arena[0]])] if file.arena else []
    _check_lines(arena, MAX_BARRIERS_M, ("arena",), document)
    _check_lines([np.array(one.points) for one in file.barriers], MAX_BARRIERS_M, ("barriers",), document)
    for name, shapes in (("patches", file.patches), ("areas", file.areas)):
        outlines = [_outline(shape) for shape in shapes]
        _check_lines(outlines, MAX_OUTLINES_M, (name,), document)
        for index, outline in enumerate(outlines):
            if (count := _crossings(outline)) > MAX_CROSSINGS:
                problem = f"it crosses itself {count} times, over the limit of {MAX_CROSSINGS}"
                raise document.error((name, index, "points"), f"{problem}; list its points in order")
        _check_layers(shapes, name, document)
    x, y, reach = np.array([(mound.x, mound.y, mound.reach) for mound in mounds]).reshape(-1, 3).T
    for index, mound in enumerate(mounds):
        if (count := int(((x - mound.x) ** 2 + (y - mound.y) ** 2 < reach * reach).sum())) > MAX_OVERLAPPING:
            raise document.error(("heights", index), _too_deep(count))


def _crossings(line: Floats) -> int:
    if shapely.LineString(line).is_simple:
        return 0
    pieces = np.asarray(shapely.linestrings(np.stack([line[:-1], line[1:]], axis=1)))
    return len(shapely.STRtree(pieces).query(pieces, "crosses")[0]) // 2


def _too_deep(count: int) -> str:
    return f"{count} overlap here, over the limit of {MAX_OVERLAPPING}"


def _check_layers(shapes: Sequence[Shape], name: str, document: TomlDocument) -> None:
    """Each shape is tried at one place inside it."""
    if len(shapes) > MAX_OVERLAPPING:
        tree = shapely.STRtree([patch_shape(shape) for shape in shapes])
        for index, place in enumerate(shapely.point_on_surface(tree.geometries)):
            if (count := len(tree.query(place, "intersects"))) > MAX_OVERLAPPING:
                raise document.error((name, index), _too_deep(count))


def _outline(shape: Shape) -> Floats:
    """Roughly: a disc is an octagon, and a stripe is its middle line."""
    if shape.points is None:
        turns = np.linspace(0, tau, 9)
        return np.asarray(
            np.column_stack([np.cos(turns), np.sin(turns)]) * (shape.radius_m or 0) + (shape.center or 0)
        )
    return np.array(shape.points if shape.width_m else [*shape.points, shape.points[0]])


def _check_lines(lines: list[Floats], most_m: float, key: KeyPath, document: TomlDocument) -> None:
    if (points := sum(map(len, lines))) > MAX_LIST_POINTS:
        raise document.error(key, f"{points} points in all, over the limit of {MAX_LIST_POINTS}")
    walked = [np.append(0, np.cumsum(np.hypot(*np.diff(line, axis=0).T))) for line in lines]
    if (length := sum(along[-1] for along in walked)) > most_m:
        problem = f"the edges are {length / 1000:.0f} km long in all, over the limit of {most_m / 1000:g} km"
        raise document.error(key, problem)
    count, near = _fullest(lines)
    if count > MAX_POINTS_IN_PLOT:
        raise document.error(
            key, f"{count} points lie {near}, over the limit of {MAX_POINTS_IN_PLOT} {_IN_PLOT}"
        )
    steps = []
    for line, along in zip(lines, walked, strict=True):
        stops = np.arange(0, along[-1] + _LINE_STEP_M, _LINE_STEP_M)
        steps.append(np.column_stack([np.interp(stops, along, column) for column in line.T]))
    count, near = _fullest(steps)
    if count * _LINE_STEP_M > MAX_LINE_IN_PLOT_M:
        raise document.error(
            key, f"too many edges lie {near}: the limit is {MAX_LINE_IN_PLOT_M:g} m of them {_IN_PLOT}"
        )


def _fullest(groups: list[Floats]) -> tuple[int, str]:
    """The most places that share a plot, and where that is."""
    if not groups:
        return 0, ""
    places = np.concatenate(groups)
    columns, rows = np.floor(places / PLOT_M).T
    _, firsts, counts = np.unique(columns + 1j * rows, return_index=True, return_counts=True)
    x, y = places[firsts[counts.argmax()]]
    return int(counts.max()), f"near [{x:.0f}, {y:.0f}]"
