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

_MEASURED = ("props", "patches", "areas", "heights")


def start_at(geometry: DraftGeometry, index: int) -> UndoStep:
    """Make a circuit's point its first."""
    data, road, points = geometry.data, geometry.road, get(geometry.data, POINTS)
    kinds = surfaces_of(points, geometry.route.surface)
    turned = _surfaced(points[index:] + points[:index], kinds[index:] + kinds[:index], geometry.route.surface)
    if road:
        fine, through = curve(points, True)
        shift = float(np.interp(index, through, np.append(0, np.cumsum(np.hypot(*np.diff(fine, axis=0).T)))))
        data = _remeasured(data, road, lambda item: (item["at_m"] - shift, {}))
    return UndoStep(put(data, POINTS, turned), (*POINTS, 0))


def reverse(geometry: DraftGeometry) -> UndoStep:
    """Race the other way. A circuit keeps its start line."""
    data, road, usual = geometry.data, geometry.road, geometry.route.surface
    data = put(data, POINTS, _backwards(get(data, POINTS, []), is_closed(data), usual))
    for name, branch in get(data, BRANCHES, {}).items():
        points = _backwards(branch["points"], False, branch.get("surface", usual))
        data = put(data, (*BRANCHES, name, "points"), points)
    if road:
        length = road.length
        data = _remeasured(
            data, road, lambda item: (length - get(item, ("to_m",), item["at_m"]), _mirrored(item))
        )
    return UndoStep(data)


def surfaces_of(points: list[Any], usual: str) -> list[str]:
    """The surface that runs on from each point."""
    return [usual := get(point, ("surface",), usual).strip().lower() for point in points]


def _surfaced(points: list[Any], kinds: list[str], usual: str) -> list[Any]:
    """`points`, each naming its surface only where that changes."""
    return [
        with_keys(point, surface=kind if kind != before else None)
        for point, kind, before in zip(points, kinds, [usual, *kinds], strict=False)
    ]


def _backwards(points: list[Any], closed: bool, usual: str) -> list[Any]:
    kinds, last = surfaces_of(points, usual), len(points) - 1
    order = [(-n) % len(points) if closed else last - n for n in range(len(points))]
    flipped = [
        with_keys(
            table,
            left_m=table.get("right_m"),
            right_m=table.get("left_m"),
            bank_deg=-table.get("bank_deg", 0) or None,
        )
        for table in (as_table(points[n]) for n in order)
    ]
    # Backwards, a point leads into the span that used to lead to it.
    return _surfaced(flipped, [kinds[n - 1 if closed else max(0, n - 1)] for n in order], usual)


def _mirrored(item: Data) -> Data:
    if "to_offset_m" in item:
        return {"offset_m": -item["to_offset_m"], "to_offset_m": -item.get("offset_m", 0)}
    return {"offset_m": -item["offset_m"]} if "offset_m" in item else {}


def _remeasured(data: Data, road: Road, where: Callable[[Data], tuple[float, Data]]) -> Data:
    """The data with its items moved along the route.

    `where` gives the new `at_m` of each item that is placed along the route, and its other changes.
    """

    def moved(item: Data, name: str) -> Data:
        at_m, changes = where(item)
        return item | span_from(at_m, item, road, behind=name != "heights") | changes

    return data | {
        name: [moved(item, name) if "at_m" in item else item for item in data[name]]
        for name in _MEASURED
        if name in data
    }
