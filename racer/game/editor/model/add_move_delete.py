"""Edits that add, move and delete. Each returns new data, and what should then be selected."""

from collections.abc import Sequence
from itertools import count
from math import dist
from typing import Any

import numpy as np

from racer.api import Point, clamp
from racer.files.errors import InputError
from racer.files.toml_lines import KeyPath
from racer.game.editor.model.geometry import DraftGeometry, along, kind_of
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
_CARRIED = ("width_m", "left_m", "right_m", "bank_deg")
"""A point added between two that both have one of these gets their mean, so the road keeps its shape."""


def curve(points: Sequence[Any], closed: bool) -> tuple[Floats, Floats]:
    """Closely spaced positions along a road, and the fractional index in `points` of each."""
    positions = [position_of(point) for point in points]
    kept = [0]
    for index, at in enumerate(positions):
        if dist(at, positions[kept[-1]]) > SAME_POINT_M:
            kept.append(index)
    while closed and len(kept) > 1 and dist(positions[0], positions[kept[-1]]) <= SAME_POINT_M:
        kept.pop()
    if len(kept) < 2:
        return np.array(positions[:1], float), np.zeros(1)
    fine, through = trace(np.array(positions, float)[kept], closed and len(kept) > 2)
    return fine, np.interp(through, np.arange(len(kept) + 1), [*kept, len(points)])


def insertion_index(points: Sequence[Any], closed: bool, at: Point) -> int:
    """The index that a new point should have: in the nearest span, or beyond the nearest end."""
    if len(points) < 2:
        return len(points)
    fine, through = curve(points, closed)
    nearest = int(np.argmin(np.hypot(*(fine - at).T)))
    return 0 if nearest == 0 and not closed else min(len(points), int(through[nearest]) + 1)


def insert_point(data: Data, line: KeyPath, index: int, at: Point) -> UndoStep:
    """Add a point to a road or a barrier."""
    points = get(data, line, [])
    _check_room(len(points), MAX_POINTS if line[0] == "route" else MAX_ITEMS, "points")
    point = pair(at)
    if line[0] == "route" and 0 < index < len(points):
        before, after = as_table(points[index - 1]), as_table(points[index])
        shared = (key for key in _CARRIED if key in before and key in after)
        point = with_keys(point, **{key: rounded((before[key] + after[key]) / 2) for key in shared})
    return UndoStep(put(data, line, [*points[:index], point, *points[index:]]), (*line, index))


def add_item(data: Data, name: str, item: Data) -> UndoStep:
    """Add to one of the level's lists."""
    items = data.get(name, [])
    _check_room(sum(int(other.get("count", 1)) for other in items), MAX_ITEMS, name)
    return UndoStep(put(data, (name,), [*items, item]), (name, len(items)))


def add_branch(data: Data, road: Road, positions: Sequence[Point]) -> UndoStep:
    """Add a joker through `positions`, which may be in either order. Its ends are on the road."""
    taken = get(data, BRANCHES, {})
    _check_room(len(taken), MAX_BRANCHES, "branches")
    name = next(name for n in count(1) if (name := f"joker{f'_{n}' * (n > 1)}") not in taken)
    ordered = (
        positions
        if road.gap(along(road, positions[0])[0], along(road, positions[-1])[0]) > 0
        else positions[::-1]
    )
    branch = {"compulsory": True, "points": [pair(at) for at in ordered]}
    return UndoStep(put(data, (*BRANCHES, name), branch), (*BRANCHES, name, "points", 1))


def _check_room(used: int, limit: int, what: str) -> None:
    if used >= limit:
        raise InputError(f"a level can hold no more than {limit} {what}")


def on_road(road: Road, at: Point) -> Point:
    """The nearest position on the centre line."""
    return road.pose(clamp(along(road, at)[0], 0, road.length))[:2]


def move(geometry: DraftGeometry, path: KeyPath, start: Point, end: Point) -> Data:
    """Move what is at `path` as its handle goes from `start` to `end`."""
    data, road, kind = geometry.data, geometry.road, kind_of(path)
    item = get(data, path, {})
    if kind == "branch" and road and path[-1] in (0, len(get(data, path[:-1])) - 1):
        end = on_road(road, end)
    if kind in ("point", "branch"):
        x, y = pair(end)
        return dict(put(data, path, with_keys(item, x=x, y=y)))
    if kind in ("barriers", "arena", "start"):
        return dict(put(data, (*path, "at") if kind == "start" else path, pair(end)))

    def shifted(at: Sequence[float]) -> list[float]:
        return pair((at[0] + end[0] - start[0], at[1] + end[1] - start[1]))

    changes: Data = {key: shifted(item[key]) for key in ("at", "to", "center") if key in item}
    if "points" in item:
        changes["points"] = [shifted(at) for at in item["points"]]
    if "at_m" in item and road:
        # A jump across the whole road stays on its centre line.
        sideways = kind != "heights" or "offset_m" in item
        changes = _slid(item, road, start, end, sideways=sideways, behind=kind != "heights")
    return dict(put(data, path, item | changes))


def _slid(item: Data, road: Road, start: Point, end: Point, sideways: bool, behind: bool) -> Data:
    """The changes that move an item which is positioned along the route, so that it stays so."""
    (from_s, from_offset, _), (to_s, to_offset, _) = along(road, start), along(road, end)
    at_m = min(item["at_m"], road.length) + road.gap(from_s, to_s)
    changes = span_from(at_m, item, road, behind=behind)
    if sideways:
        for key in ("offset_m", *(["to_offset_m"] if "to_offset_m" in item else [])):
            offset = item.get(key, 0) + to_offset - from_offset
            changes[key] = rounded(clamp(offset, -MAX_OFFSET_M, MAX_OFFSET_M))
    return changes


def span_from(at_m: float, item: Data, road: Road, behind: bool) -> Data:
    """`at_m` and any `to_m` of an item that begins there, within the road. It may lie `behind` the start."""
    margin = 0.1  # Rounding must not carry it past an end.
    span = min(item.get("to_m", item["at_m"]) - item["at_m"], road.length - 2 * margin)
    if road.closed:
        at_m %= road.length
        at_m -= road.length * (behind and at_m + span > road.length - margin)
    low = (margin - road.length if road.closed else road.first_s + margin) if behind else 0.0
    high = float(road.s[-1]) if behind and not road.closed else road.length
    at_m = clamp(at_m, low, high - span - margin)
    return {"at_m": rounded(at_m), **({"to_m": rounded(at_m + span)} if "to_m" in item else {})}


def delete(data: Data, path: KeyPath) -> UndoStep:
    """Remove an item or a point. A barrier or a branch goes once it has too few points."""
    kind, items, index = kind_of(path), get(data, path[:-1]), path[-1]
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
        # A surface runs on from its point, so the rest of the road would otherwise change too.
        data = put(data, (*path[:-1], index + 1), with_keys(items[index + 1], surface=surface))
    return UndoStep(put(data, path, None), (*path[:-1], max(0, index - 1)) if len(items) > 1 else ())


def remove(data: Data, path: KeyPath) -> UndoStep:
    """Remove a whole item, and its list if that is then empty."""
    data = put(data, path, None)
    return UndoStep(data if get(data, path[:-1]) else put(data, path[:-1], None))
