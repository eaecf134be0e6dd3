"""Converts positions along the route, and rows of props, to positions on the map."""

from math import ceil, degrees, pi
from typing import TypeVar

import numpy as np

from racer.api import Point
from racer.files.toml_document import TomlDocument
from racer.track.landscapes import STRUCTURES
from racer.track.level_schema import (
    MAX_ITEMS,
    MAX_LIST_POINTS,
    TEXT_PROPS,
    LevelFile,
    Prop,
    Shape,
)
from racer.track.road import Road

_STRIPE_STEP_M = 3.0
_MAX_STRIPE_POINTS = 1000

AnyShape = TypeVar("AnyShape", bound=Shape)


def placed(file: LevelFile, road: Road | None, document: TomlDocument) -> LevelFile:
    """Return a copy of a level file in which every prop, patch and area has a map position.

    Positions that are given as distances along `road` are converted. An entry that describes a row of props
    is replaced by the individual props.
    """
    for name in ("props", "patches", "areas"):
        for index, item in enumerate(getattr(file, name)):
            for key in ("at_m", "to_m"):
                problem = _distance_problem(getattr(item, key), road)
                if problem:
                    raise document.error((name, index, key), problem)
    prop_count = sum(prop.count for prop in file.props)
    if prop_count > MAX_ITEMS:
        raise document.error(("props",), f"its rows make {prop_count} props, over the limit of {MAX_ITEMS}")
    for name in ("patches", "areas"):
        point_count = sum(map(_stripe_point_count, getattr(file, name)))
        if point_count > MAX_LIST_POINTS:
            problem = f"its stripes need {point_count} points, over the limit of {MAX_LIST_POINTS}"
            raise document.error((name,), problem)
    return file.model_copy(
        update={
            "props": [single_prop for prop in file.props for single_prop in _expand_row(prop, road)],
            "patches": [_place_shape(patch, road) for patch in file.patches],
            "areas": [_place_shape(area, road) for area in file.areas],
        }
    )


def _distance_problem(distance: float | None, road: Road | None) -> str:
    """Return an error message if `distance` is not on the road, or else an empty string."""
    if distance is None:
        return ""
    if road is None:
        return "there is no route to measure along; give a place on the map"
    if road.closed:
        low, high = -road.length, road.length
    else:
        low, high = road.first_s, float(road.s[-1])
    return "" if low <= distance <= high else f"the route runs from {low:.0f} to {high:.0f} m"


def _stripe_point_count(shape: Shape) -> int:
    if shape.at_m is None or shape.to_m is None:
        return 0
    return min(_MAX_STRIPE_POINTS, 2 + ceil((shape.to_m - shape.at_m) / _STRIPE_STEP_M))


def _place_shape(shape: AnyShape, road: Road | None) -> AnyShape:
    """Return `shape` with any position along the route converted to a position on the map."""
    if road is None or shape.at_m is None:
        return shape
    cleared = {"at_m": None, "to_m": None, "offset_m": 0.0}
    if shape.to_m is None:
        return shape.model_copy(update={**cleared, "center": list(road.pose(shape.at_m, shape.offset_m)[:2])})
    count = _stripe_point_count(shape)
    distances = np.linspace(shape.at_m, shape.to_m, count).tolist()
    if shape.taper and shape.width_m:
        turns = np.linspace(0, 2 * pi, max(24, count), endpoint=False)
        along = shape.at_m + (shape.to_m - shape.at_m) * (1 - np.cos(turns)) / 2
        across = shape.offset_m + shape.width_m / 2 * np.sin(turns) * np.abs(np.sin(turns)) ** 0.5
        lens = [list(road.pose(*at)[:2]) for at in zip(along.tolist(), across.tolist(), strict=True)]
        return shape.model_copy(update={**cleared, "points": lens, "width_m": None, "taper": False})
    points = [list(road.pose(s, shape.offset_m)[:2]) for s in distances]
    return shape.model_copy(update={**cleared, "points": points})


def _row_poses(road: Road, first: Point, last: Point, count: int) -> list[tuple[float, float, float]]:
    """Return the map x, y and heading of each prop in a row. Its ends are each a distance and an offset."""
    if count == 1:
        return [road.pose(*first)]
    positions = np.linspace(first, last, 4 * count - 3)
    # Space the props evenly along their own line, which is shorter than the road inside a bend.
    line = np.array([road.pose(s, offset)[:2] for s, offset in positions.tolist()])
    walked = np.append(0, np.cumsum(np.hypot(*np.diff(line, axis=0).T)))
    stops = np.linspace(0, walked[-1], count)
    distances, offsets = (np.interp(stops, walked, column).tolist() for column in positions.T)
    return [road.pose(s, offset) for s, offset in zip(distances, offsets, strict=True)]


def _expand_row(prop: Prop, road: Road | None) -> list[Prop]:
    """Return the individual props, at map positions, that one `prop` entry of a level file describes.

    An entry with a `count` above 1 is a row of evenly spaced props. If the entry is placed along the road
    with `at_m`, its heading is relative to the road's direction.
    """
    if road is None or prop.at_m is None:
        poses = [(x, y, 0.0) for x, y in np.linspace(prop.at, prop.to or prop.at, prop.count).tolist()]
    else:
        last_m = prop.at_m if prop.to_m is None else prop.to_m
        last_offset = prop.offset_m if prop.to_offset_m is None else prop.to_offset_m
        poses = _row_poses(road, (prop.at_m, prop.offset_m), (last_m, last_offset), prop.count)
        # A structure's front is on its left, so structures left of the road turn round to face the road.
        if prop.offset_m > 0 and prop.kind in (*STRUCTURES, "crowd"):
            poses = [(x, y, heading + pi) for x, y, heading in poses]
    single: dict[str, object]
    single = {"to": None, "at_m": None, "to_m": None, "offset_m": 0.0, "to_offset_m": None, "count": 1}
    if prop.kind in TEXT_PROPS and prop.at_m is not None:
        # Text that is placed along the route usually warns of what comes next.
        single["direction"] = prop.direction or "forward"
    return [
        prop.model_copy(update={**single, "at": [x, y], "heading_deg": prop.heading_deg + degrees(heading)})
        for x, y, heading in poses
    ]
