"""Edits that move the start or reverse the route. The road and its scenery stay where they are."""

from collections.abc import Callable
from typing import Any

import numpy as np

from racer.game.editor.model.add_move_delete import curve, span_from
from racer.game.editor.model.geometry import DraftGeometry
from racer.game.editor.model.level_data import (
    BRANCHES,
    POINTS,
    Data,
    as_table,
    get,
    is_closed,
    put,
    with_keys,
)
from racer.game.editor.model.undo_history import UndoStep
from racer.track.road import Road

_LISTS_ALONG_ROUTE = ("props", "patches", "areas", "heights")


def start_at(geometry: DraftGeometry, index: int) -> UndoStep:
    """Make the point at `index` the first point of a circuit, which moves the start line there."""
    data = geometry.data
    road = geometry.road
    points = get(geometry.data, POINTS)
    kinds = surfaces_of(points, geometry.route.surface)
    turned = _with_surfaces(
        points[index:] + points[:index], kinds[index:] + kinds[:index], geometry.route.surface
    )
    if road:
        fine, indexes = curve(points, True)
        step_lengths = np.hypot(*np.diff(fine, axis=0).T)
        distances = np.append(0, np.cumsum(step_lengths))
        shift = float(np.interp(index, indexes, distances))
        data = _remeasured(data, road, lambda item: (item["at_m"] - shift, {}))
    return UndoStep(put(data, POINTS, turned), (*POINTS, 0))


def reverse(geometry: DraftGeometry) -> UndoStep:
    """Reverse the direction of the route and its branches. A circuit keeps its start line."""
    data = geometry.data
    road = geometry.road
    default = geometry.route.surface
    data = put(data, POINTS, _backwards(get(data, POINTS, []), is_closed(data), default))
    for name, branch in get(data, BRANCHES, {}).items():
        points = _backwards(branch["points"], False, branch.get("surface", default))
        data = put(data, (*BRANCHES, name, "points"), points)
    if road:
        length = road.length
        data = _remeasured(
            data, road, lambda item: (length - get(item, ("to_m",), item["at_m"]), _mirrored(item))
        )
    return UndoStep(data)


def surfaces_of(points: list[Any], default: str) -> list[str]:
    """Return the name of the road's surface after each of `points`.

    A point that names no surface continues the previous one. The road begins with the surface `default`.
    """
    surface = default
    kinds = []
    for point in points:
        surface = get(point, ("surface",), surface).strip().lower()
        kinds.append(surface)
    return kinds


def _with_surfaces(points: list[Any], kinds: list[str], default: str) -> list[Any]:
    """Return `points`, changed so that the road after each has the matching surface in `kinds`.

    A point gets a `surface` key only where the surface changes. The road begins with the surface `default`.
    """
    return [
        with_keys(point, surface=kind if kind != before else None)
        for point, kind, before in zip(points, kinds, [default, *kinds], strict=False)
    ]


def _backwards(points: list[Any], closed: bool, default: str) -> list[Any]:
    """Return a road's points in reverse order, adjusted so that the road itself is unchanged.

    Left and right widths are swapped, banking is negated, and surface changes are moved. `default` is the
    surface that the road begins with.
    """
    kinds = surfaces_of(points, default)
    last = len(points) - 1
    order = [(-n) % len(points) if closed else last - n for n in range(len(points))]
    flipped = [
        with_keys(
            table,
            left_m=table.get("right_m"),
            right_m=table.get("left_m"),
            bank_deg=-table["bank_deg"] if table.get("bank_deg") else None,
        )
        for table in (as_table(points[n]) for n in order)
    ]
    # In reverse, the span after a point is the span that was before that point.
    return _with_surfaces(flipped, [kinds[n - 1 if closed else max(0, n - 1)] for n in order], default)


def _mirrored(item: Data) -> Data:
    """Return the sideways offsets that keep an item in place when the route's direction is reversed."""
    if "to_offset_m" in item:
        return {"offset_m": -item["to_offset_m"], "to_offset_m": -item.get("offset_m", 0)}
    return {"offset_m": -item["offset_m"]} if "offset_m" in item else {}


def _remeasured(data: Data, road: Road, where: Callable[[Data], tuple[float, Data]]) -> Data:
    """Return the level data with new distances along the route for items such as props.

    `where` is called for each item that has an `at_m` distance. It returns the new `at_m`, and a table of any
    other keys to change.
    """

    def moved(item: Data, name: str) -> Data:
        at_m, changes = where(item)
        return item | span_from(at_m, item, road, behind=name != "heights") | changes

    data = dict(data)
    for name in _LISTS_ALONG_ROUTE:
        if name in data:
            data[name] = [moved(item, name) if "at_m" in item else item for item in data[name]]
    return data
