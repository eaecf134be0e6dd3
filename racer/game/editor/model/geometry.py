"""The roads, props and handles computed from the level being edited.

Unlike a `Level`, these can be computed even if the level is unfinished or invalid.
"""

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


class RoadPosition(NamedTuple):
    """A position relative to a road."""

    s: float
    """Distance along the road, in metres."""
    offset: float
    """Distance to the left of the centre line, in metres."""
    outside: float
    """Distance beyond the road's edge or end, in metres."""


def kind_of(path: KeyPath) -> str:
    """Return the kind of item that the key path `path` refers to in a level's data.

    This is "point" for a point of the main road, "branch" for part of a branch road, and "" for an empty
    path. Otherwise it is the path's first key, such as "props".
    """
    if not path:
        return ""
    if path[:2] == POINTS:
        return "point"
    if path[:2] == BRANCHES:
        return "branch"
    return str(path[0])


def locate_on_road(road: Road, at: Point) -> RoadPosition:
    """Return where the world position `at` is, relative to a road."""
    index = road.nearest(*at)
    ahead, offset = road.resolve(index, at[0] - road.x[index], at[1] - road.y[index])
    s = float(road.s[index] + clamp(ahead, -road.step, road.step))
    if road.closed:
        s %= road.length
    outside = max(road.outside(index, offset), abs(ahead) - road.step)
    return RoadPosition(s, float(offset), float(outside))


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
        """The level's validated `route` table, for its settings only. Its points are dummy values."""
        same_route = earlier is not None and earlier.data.get("route") is data.get("route")
        self._points: dict[int, tuple[object, RoutePoint]] = earlier._points if earlier else {}
        """A cache of the main road's parsed points, as `id(raw)` to `(raw, parsed)`.

        `raw` is the point as written in the level's data. Keeping it alive stops its `id` from being reused.
        """
        self.roads: list[DraftRoad] = earlier.roads if earlier and same_route else self._make_roads()
        self.road = self.roads[0].road
        self._expanded: dict[int, tuple[object, Road | None, list[Any]]] = {}
        """A cache of the props, patches and areas in world positions that each TOML table produces.

        It maps `id(table)` to the table, the road that it was placed along, and the resulting items.
        """
        self.props: list[tuple[int, Prop]] = self._placed("props", earlier)
        """Every prop, as (index of its entry in the level file's `props` list, prop).

        One entry can describe a whole row of props, which then share an index.
        """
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

        known = self._points
        written = get(self.data, POINTS, [])
        self._points = {
            id(one): known.get(id(one)) or (one, RoutePoint.model_validate(one)) for one in written
        }
        points = [self._points[id(one)][1] for one in written]
        overrun = 0.0 if route.closed else STAGE_OVERRUN_M
        roads = [draft_road(POINTS, points, route.closed, route.surface, route.width_m, overrun)]
        for name, branch in zip(get(self.data, BRANCHES, {}), route.branches.values(), strict=False):
            surface_and_width = branch.surface or route.surface, branch.width_m or route.width_m
            made = draft_road((*BRANCHES, name, "points"), branch.points, False, *surface_and_width)
            roads.append(made._replace(joker=branch.compulsory))
        return roads

    def _on_road(self, name: str) -> list[tuple[int, Any]]:
        """Return (index, item) for each item in the level's list `name`, such as "props".

        Distances along the road are clamped to the road's ends. An item past the end is thus shown at the
        end, where the user can drag it.
        """
        items = []
        road = self.road
        for index, item in enumerate(getattr(self.file, name)):
            if item.at_m is None:
                items.append((index, item))
            elif road:
                low = -road.length if road.closed else road.first_s
                high = road.length if road.closed or name == "heights" else float(road.s[-1])
                given = {key: getattr(item, key, None) for key in ("at_m", "to_m")}
                clamped = {key: clamp(s, low, high) for key, s in given.items() if s is not None}
                items.append((index, item.model_copy(update=clamped)))
        return items

    def _placed(self, name: str, earlier: "DraftGeometry | None") -> list[tuple[int, Any]]:
        """Return (index, item) for the level's list `name`, with the items at world positions.

        The index is that of the item's entry in the level file. Results from the `earlier` geometry are
        reused where nothing has changed.
        """
        empty = LevelFile()
        found = []
        for index, item in self._on_road(name):
            table = self.data[name][index]
            road = None if item.at_m is None else self.road
            expanded = earlier._expanded.get(id(table)) if earlier else None
            if expanded is None or expanded[1] is not road:
                alone = placed(empty.model_copy(update={name: [item]}), road, TomlDocument({}))
                expanded = table, road, getattr(alone, name)
            self._expanded[id(table)] = expanded
            found += [(index, one) for one in expanded[2]]
        return found

    @cached_property
    def shapes(self) -> list[tuple[Area | Patch, BaseGeometry]]:
        """Each area and then each patch, paired with its outline."""
        items: list[tuple[int, Area | Patch]] = [*self.areas, *self.patches]
        return [(item, patch_shape(item)) for _, item in items]

    @cached_property
    def handles(self) -> tuple[list[KeyPath], Floats]:
        """The key paths and the world positions of all the handles that can be dragged on the map.

        The props in a row share one key path, so dragging any of them moves the whole row.
        """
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
        """Return the world position of the handle at `path`, or None if there is no such handle."""
        paths, positions = self.handles
        return position_of(positions[paths.index(path)].tolist()) if path in paths else None

    def bounds(self) -> Floats:
        """Return the south-west and north-east corners of the box around the roads and the arena.

        If the level has neither, the box is around the draggable handles and the origin.
        """
        parts = [draft_road.positions for draft_road in self.roads]
        parts.append(np.reshape(self.file.arena or [], (-1, 2)))
        for draft_road in self.roads:
            if draft_road.road:
                parts.append(np.column_stack([draft_road.road.x, draft_road.road.y]))
        positions = np.concatenate(parts)
        if len(positions) == 0:
            positions = np.vstack([self.handles[1], [(0.0, 0.0)]])
        return np.array([positions.min(axis=0), positions.max(axis=0)])
