"""The geometry of a draft. Unlike a `Level`, it can be computed for one that is unfinished or invalid."""

from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from shapely.geometry.base import BaseGeometry

from racer.api import Point, clamp
from racer.files.errors import InputError
from racer.files.schema import validate
from racer.files.toml_document import TomlDocument
from racer.files.toml_lines import KeyPath
from racer.game.editor.model.level_data import BRANCHES, POINTS, Data, get, position_of, put
from racer.track.landscapes import landscapes
from racer.track.level_schema import Area, LevelFile, Patch, Prop, RoutePoint, RouteTable
from racer.track.road import Road
from racer.track.route import STAGE_OVERRUN_M
from racer.track.route_relative_positions import placed
from racer.track.spline import Floats
from racer.track.terrain.chunk_baker import patch_shape
from racer.track.terrain.heights import HeightShape


class DraftRoad(NamedTuple):
    """The main road or a branch of a draft. `road` is None until its points make a valid road."""

    path: KeyPath
    positions: Floats
    road: Road | None
    joker: bool = False


def kind_of(path: KeyPath) -> str:
    """`point`, `branch`, or the key of the file that a selection is under."""
    return (
        "point" if path[:2] == POINTS else "branch" if path[:2] == BRANCHES else str(path[0]) if path else ""
    )


def along(road: Road, at: Point) -> tuple[float, float, float]:
    """The `s` and offset of a position, and how far it is off the road."""
    index = road.nearest(*at)
    ahead, offset = road.resolve(index, at[0] - road.x[index], at[1] - road.y[index])
    s = float(road.s[index] + clamp(ahead, -road.step, road.step))
    off = max(road.outside(index, offset), abs(ahead) - road.step)
    return s % road.length if road.closed else s, float(offset), float(off)


class DraftGeometry:
    """The roads, props, shapes and handles computed from a draft's data.

    Whatever has not changed since an `earlier` geometry is reused.
    """

    def __init__(self, data: Data, earlier: "DraftGeometry | None" = None) -> None:
        self.data = data
        self.file = validate(LevelFile, put(data, ("route",), None))
        self.landscape = self.file.look.over(landscapes()[self.file.landscape])
        stub = [[0, 0], [0, 0]]
        self.route = validate(RouteTable, {**data.get("route", {}), "points": stub})
        """The route's table, without its real points."""
        same = earlier is not None and earlier.data.get("route") is data.get("route")
        self._points: dict[int, tuple[object, RoutePoint]] = earlier._points if earlier else {}
        """The main road's parsed points, by the id of each raw point, which the entry keeps alive."""
        self.roads: list[DraftRoad] = earlier.roads if earlier and same else self._make_roads()
        self.road = self.roads[0].road
        self._expanded: dict[int, tuple[object, Road | None, list[Any]]] = {}
        """By the id of an item's table: that table, the road it was measured on, and its expanded items."""
        self.props: list[tuple[int, Prop]] = self._placed("props", earlier)
        """Each prop of each row, with the row's index."""
        self.patches: list[tuple[int, Patch]] = self._placed("patches", earlier)
        self.areas: list[tuple[int, Area]] = self._placed("areas", earlier)
        self.height_shapes = [
            (index, HeightShape.place(patch, self.road)) for index, patch in self._on_road("heights")
        ]

    def _make_roads(self) -> list[DraftRoad]:
        route = self.route

        def draft_road(path: KeyPath, points: list[RoutePoint], closed: bool, *rest: Any) -> DraftRoad:
            positions = np.array([(point.x, point.y) for point in points]).reshape(-1, 2)
            with suppress(InputError):
                if len(points) > 1:
                    return DraftRoad(path, positions, Road(points, closed and len(points) > 2, *rest))
            return DraftRoad(path, positions, None)

        known, written = self._points, get(self.data, POINTS, [])
        self._points = {
            id(one): known.get(id(one)) or (one, RoutePoint.model_validate(one)) for one in written
        }
        points = [self._points[id(one)][1] for one in written]
        overrun = 0.0 if route.closed else STAGE_OVERRUN_M
        roads = [draft_road(POINTS, points, route.closed, route.surface, route.width_m, overrun)]
        for name, branch in zip(get(self.data, BRANCHES, {}), route.branches.values(), strict=False):
            looks = branch.surface or route.surface, branch.width_m or route.width_m
            made = draft_road((*BRANCHES, name, "points"), branch.points, False, *looks)
            roads.append(made._replace(joker=branch.compulsory))
        return roads

    def _on_road(self, name: str) -> list[tuple[int, Any]]:
        """A list's items. One past the end of the road is shown at the end, where it can be picked up."""
        items, road = [], self.road
        for index, item in enumerate(getattr(self.file, name)):
            if item.at_m is None:
                items.append((index, item))
            elif road:
                low = -road.length if road.closed else road.first_s
                high = road.length if road.closed or name == "heights" else float(road.s[-1])
                given = {key: getattr(item, key, None) for key in ("at_m", "to_m")}
                held = {key: clamp(s, low, high) for key, s in given.items() if s is not None}
                items.append((index, item.model_copy(update=held)))
        return items

    def _placed(self, name: str, earlier: "DraftGeometry | None") -> list[tuple[int, Any]]:
        empty, found = LevelFile(), []
        for index, item in self._on_road(name):
            table, road = self.data[name][index], None if item.at_m is None else self.road
            expanded = earlier._expanded.get(id(table)) if earlier else None
            if expanded is None or expanded[1] is not road:
                alone = placed(empty.model_copy(update={name: [item]}), road, TomlDocument({}))
                expanded = table, road, getattr(alone, name)
            self._expanded[id(table)] = expanded
            found += [(index, one) for one in expanded[2]]
        return found

    @cached_property
    def shapes(self) -> list[tuple[Area | Patch, BaseGeometry]]:
        """The areas, then the patches."""
        items: list[tuple[int, Area | Patch]] = [*self.areas, *self.patches]
        return [(item, patch_shape(item)) for _, item in items]

    @cached_property
    def handles(self) -> tuple[list[KeyPath], Floats]:
        """The path and position of every draggable handle. Each prop of a row drags the whole row."""
        found: list[tuple[KeyPath, Any]] = []
        for draft_road in self.roads:
            found += [
                ((*draft_road.path, index), at) for index, at in enumerate(draft_road.positions.tolist())
            ]
        for index, barrier in enumerate(self.file.barriers):
            found += [(("barriers", index, "points", n), at) for n, at in enumerate(barrier.points)]
        found += [(("arena", index), at) for index, at in enumerate(self.file.arena or ())]
        found += [
            (("heights", index), (height_shape.x, height_shape.y))
            for index, height_shape in self.height_shapes
        ]
        for index, patch in self.patches:
            middle = patch.center or patch_shape(patch).representative_point().coords[:1]
            found += [(("patches", index), at) for at in np.reshape(middle, (-1, 2)).tolist()]
        found += [(("props", index), prop.at) for index, prop in self.props]
        if "route" not in self.data:
            found.append((("start",), self.file.start.at))
        return [path for path, _ in found], np.array([at for _, at in found], float).reshape(-1, 2)

    def handle_position(self, path: KeyPath) -> Point | None:
        """The position of the handle at `path`."""
        paths, positions = self.handles
        return position_of(positions[paths.index(path)].tolist()) if path in paths else None

    def bounds(self) -> Floats:
        """The south-west and north-east corners of the roads, or else of whatever there is."""
        parts = [draft_road.positions for draft_road in self.roads] + [
            np.reshape(self.file.arena or [], (-1, 2))
        ]
        parts += [
            np.column_stack([draft_road.road.x, draft_road.road.y])
            for draft_road in self.roads
            if draft_road.road
        ]
        positions = np.concatenate(parts)
        positions = positions if len(positions) else np.vstack([self.handles[1], [(0.0, 0.0)]])
        return np.array([positions.min(axis=0), positions.max(axis=0)])
