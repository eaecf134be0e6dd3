"""The level editor's edits that add, move and delete items.

Each returns new level data. Most also return the key path of the item to select next.
"""

from collections.abc import Sequence
from math import dist
from typing import Any

import numpy as np

from racer.api import Point, clamp
from racer.files.errors import InputError
from racer.files.toml_lines import KeyPath
from racer.game.editor.model.geometry import DraftGeometry, kind_of, locate_on_road
from racer.game.editor.model.level_data import (
    BRANCHES,
    Data,
    as_table,
    get,
    pair,
    position_of,
    put,
    rounded,
    with_keys,
)
from racer.game.editor.model.undo_history import UndoStep
from racer.track.level_schema import MAX_ITEMS, MAX_POINTS
from racer.track.road import SAME_POINT_M, Road
from racer.track.spline import Floats, trace

MAX_BRANCHES = 20
MAX_OFFSET_M = 500.0
_AVERAGED_KEYS = ("width_m", "left_m", "right_m", "bank_deg")
"""The keys of a road point that an inserted point sets to the mean of its two neighbours' values.

The road then keeps its shape.
"""


def curve(points: Sequence[Any], closed: bool) -> tuple[Floats, Floats]:
    """Return closely spaced positions on the smooth road through `points`, and an index for each.

    The index is fractional: 2.5 means halfway from `points[2]` to `points[3]`.
    """
    positions = [position_of(point) for point in points]
    kept = [0]
    for index, at in enumerate(positions):
        if dist(at, positions[kept[-1]]) > SAME_POINT_M:
            kept.append(index)
    while closed and len(kept) > 1 and dist(positions[0], positions[kept[-1]]) <= SAME_POINT_M:
        kept.pop()
    if len(kept) < 2:
        return np.array(positions[:1], float), np.zeros(1)
    fine, indexes = trace(np.array(positions, float)[kept], closed and len(kept) > 2)
    return fine, np.interp(indexes, np.arange(len(kept) + 1), [*kept, len(points)])


def insertion_index(points: Sequence[Any], closed: bool, at: Point) -> int:
    """Return the index in `points` at which to insert a new road point at the position `at`.

    The new point goes between the two points whose stretch of road is nearest, or beyond an end of the road
    if that is nearest.
    """
    if len(points) < 2:
        return len(points)
    fine, indexes = curve(points, closed)
    nearest = int(np.argmin(np.hypot(*(fine - at).T)))
    if nearest == 0 and not closed:
        return 0
    return min(len(points), int(indexes[nearest]) + 1)


def insert_point(data: Data, line: KeyPath, index: int, at: Point) -> UndoStep:
    """Insert a point at the position `at` into a road or a barrier, as its point number `index`.

    `line` is the key path of that road's or barrier's list of points in `data`.
    """
    points = get(data, line, [])
    _check_room(len(points), MAX_POINTS if line[0] == "route" else MAX_ITEMS, "points")
    point = pair(at)
    if line[0] == "route" and 0 < index < len(points):
        before = as_table(points[index - 1])
        after = as_table(points[index])
        shared = (key for key in _AVERAGED_KEYS if key in before and key in after)
        point = with_keys(point, **{key: rounded((before[key] + after[key]) / 2) for key in shared})
    return UndoStep(put(data, line, [*points[:index], point, *points[index:]]), (*line, index))


def add_item(data: Data, name: str, item: Data) -> UndoStep:
    """Append an item to the level's list called `name`, such as "props"."""
    items = data.get(name, [])
    _check_room(sum(int(other.get("count", 1)) for other in items), MAX_ITEMS, name)
    return UndoStep(put(data, (name,), [*items, item]), (name, len(items)))


def add_branch(data: Data, road: Road, positions: Sequence[Point]) -> UndoStep:
    """Add a joker, which is a detour that each car must take, through the world `positions`.

    The positions may be in either direction of travel. The first and the last must be on `road`.
    """
    taken = get(data, BRANCHES, {})
    _check_room(len(taken), MAX_BRANCHES, "branches")
    name = "joker"
    number = 1
    while name in taken:
        number += 1
        name = f"joker_{number}"
    runs_forward = road.gap(locate_on_road(road, positions[0]).s, locate_on_road(road, positions[-1]).s) > 0
    ordered = positions if runs_forward else positions[::-1]
    branch = {"compulsory": True, "points": [pair(at) for at in ordered]}
    return UndoStep(put(data, (*BRANCHES, name), branch), (*BRANCHES, name, "points", 1))


def _check_room(used: int, limit: int, what: str) -> None:
    if used >= limit:
        raise InputError(f"a level can hold no more than {limit} {what}")


def on_road(road: Road, at: Point) -> Point:
    """Return the point on the road's centre line that is nearest to `at`."""
    return road.pose(clamp(locate_on_road(road, at).s, 0, road.length))[:2]


def move(geometry: DraftGeometry, path: KeyPath, start: Point, end: Point) -> Data:
    """Return the data with the item at `path` moved, as its handle is dragged from `start` to `end`."""
    data = geometry.data
    road = geometry.road
    kind = kind_of(path)
    item = get(data, path, {})
    if kind == "branch" and road and path[-1] in (0, len(get(data, path[:-1])) - 1):
        end = on_road(road, end)
    if kind in ("point", "branch"):
        x, y = pair(end)
        return dict(put(data, path, with_keys(item, x=x, y=y)))
    if kind == "start":
        return dict(put(data, (*path, "at"), pair(end)))
    if kind in ("barriers", "arena"):
        return dict(put(data, path, pair(end)))

    def shifted(at: Sequence[float]) -> list[float]:
        return pair((at[0] + end[0] - start[0], at[1] + end[1] - start[1]))

    changes: Data = {key: shifted(item[key]) for key in ("at", "to", "center") if key in item}
    if "points" in item:
        changes["points"] = [shifted(at) for at in item["points"]]
    if "at_m" in item and road:
        # A jump across the whole road stays on its centre line.
        sideways = kind != "heights" or "offset_m" in item
        changes = _slide_changes(item, road, start, end, sideways=sideways, behind=kind != "heights")
    return dict(put(data, path, item | changes))


def _slide_changes(item: Data, road: Road, start: Point, end: Point, sideways: bool, behind: bool) -> Data:
    """Return the new key values for dragging an item that is positioned by distance along the road.

    The drag is from the world position `start` to `end`. If `sideways` is true, the item's offset from the
    centre line changes too. If `behind` is true, the item may go before the start line.
    """
    before = locate_on_road(road, start)
    after = locate_on_road(road, end)
    at_m = min(item["at_m"], road.length) + road.gap(before.s, after.s)
    changes = span_from(at_m, item, road, behind=behind)
    if sideways:
        keys = ("offset_m", "to_offset_m") if "to_offset_m" in item else ("offset_m",)
        for key in keys:
            offset = item.get(key, 0) + after.offset - before.offset
            changes[key] = rounded(clamp(offset, -MAX_OFFSET_M, MAX_OFFSET_M))
    return changes


def span_from(at_m: float, item: Data, road: Road, behind: bool) -> Data:
    """Return the `at_m` and `to_m` values that move `item` to `at_m` metres along the road.

    They are adjusted to keep the whole item on the road. `to_m`, where the item ends, is included only if the
    item has one. If `behind` is true, the item may lie before the start line, at a negative distance.
    """
    margin = 0.1  # Stops rounding from carrying the item past an end of the road.
    span = min(item.get("to_m", item["at_m"]) - item["at_m"], road.length - 2 * margin)
    if road.closed:
        at_m %= road.length
        if behind and at_m + span > road.length - margin:
            at_m -= road.length
    low = 0.0
    high = road.length
    if behind and road.closed:
        low = margin - road.length
    elif behind:
        low = road.first_s + margin
        high = float(road.s[-1])
    at_m = clamp(at_m, low, high - span - margin)
    changes = {"at_m": rounded(at_m)}
    if "to_m" in item:
        changes["to_m"] = rounded(at_m + span)
    return changes


def delete(data: Data, path: KeyPath) -> UndoStep:
    """Remove an item or a point. A barrier or a branch is removed whole if too few points would remain."""
    kind = kind_of(path)
    items = get(data, path[:-1])
    index = path[-1]
    if not isinstance(index, int):
        raise InputError("the start cannot be deleted")
    if kind == "arena" and len(items) <= 3:
        raise InputError("an arena needs 3 corners")
    if kind in ("barriers", "branch") and len(items) <= 2:
        return remove(data, path[:-2])
    if kind not in ("point", "branch", "barriers", "arena"):
        return remove(data, path)
    surface = get(items[index], ("surface",))
    if surface and index + 1 < len(items) and "surface" not in as_table(items[index + 1]):
        # A point's surface continues along the road, so the next point must take the surface over.
        data = put(data, (*path[:-1], index + 1), with_keys(items[index + 1], surface=surface))
    selected = (*path[:-1], max(0, index - 1)) if len(items) > 1 else ()
    return UndoStep(put(data, path, None), selected)


def remove(data: Data, path: KeyPath) -> UndoStep:
    """Remove a whole item, and also the item's list if the list is then empty."""
    data = put(data, path, None)
    return UndoStep(data if get(data, path[:-1]) else put(data, path[:-1], None))
