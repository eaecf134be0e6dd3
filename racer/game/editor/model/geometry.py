"""The shapes of a draft. Unlike a `Level`, it can be made of one that is unfinished or wrong."""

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
from racer.game.editor.model.draft import BRANCHES, POINTS, Data, get, place_of, put
from racer.track.landscapes import landscapes
from racer.track.level_file import Area, LevelFile, Patch, Prop, RoutePoint, RouteTable
from racer.track.level_placement import placed
from racer.track.road import Road
from racer.track.route import STAGE_OVERRUN_M
from racer.track.spline import Floats
from racer.track.terrain.chunk_baker import patch_shape
from racer.track.terrain.heights import HeightShape


class DraftRoad(NamedTuple):
    """The main road or a branch. Points that make no road yet have none."""

    path: KeyPath
    places: Floats
    road: Road | None
    joker: bool = False


def kind_of(path: KeyPath) -> str:
    """`point`, `branch`, or the key of the file that a selection is under."""
    return (
        "point" if path[:2] == POINTS else "branch" if path[:2] == BRANCHES else str(path[0]) if path else ""
    )


def along(road: Road, at: Point) -> tuple[float, float, float]:
    """`s` and the offset of a place, and how far it is off the road."""
    index = road.nearest(*at)
    ahead, offset = road.resolve(index, at[0] - road.x[index], at[1] - road.y[index])
    s = float(road.s[index] + clamp(ahead, -road.step, road.step))
    off = max(road.outside(index, offset), abs(ahead) - road.step)
    return s % road.length if road.closed else s, float(offset), float(off)


class DraftGeometry:
    """Whatever has not changed since an `earlier` one is used again."""

    def __init__(self, data: Data, earlier: "DraftGeometry | None" = None) -> None:
        self.data = data
        self.file = validate(LevelFile, put(data, ("route",), None))
        self.landscape = self.file.look.over(landscapes()[self.file.landscape])
        stub = [[0, 0], [0, 0]]
        self.route = validate(RouteTable, {**data.get("route", {}), "points": stub})
        """All of its table but the points."""
        same = earlier is not None and earlier.data.get("route") is data.get("route")
        self._points: dict[int, tuple[object, RoutePoint]] = earlier._points if earlier else {}
        """By the id of each of the main road's points as it is written, which is kept alive with it."""
        self.strips: list[DraftRoad] = earlier.strips if earlier and same else self._strips()
        self.road = self.strips[0].road
        self._spelt: dict[int, tuple[object, Road | None, list[Any]]] = {}
        """By the id of an item's table: that table, the road it was measured on, and what it makes."""
        self.props: list[tuple[int, Prop]] = self._placed("props", earlier)
        """Each prop of each row, with the row's index."""
        self.patches: list[tuple[int, Patch]] = self._placed("patches", earlier)
        self.areas: list[tuple[int, Area]] = self._placed("areas", earlier)
        self.mounds = [
            (index, HeightShape.place(patch, self.road)) for index, patch in self._on_road("heights")
        ]

    def _strips(self) -> list[DraftRoad]:
        route = self.route

        def strip(path: KeyPath, points: list[RoutePoint], closed: bool, *rest: Any) -> DraftRoad:
            places = np.array([(point.x, point.y) for point in points]).reshape(-1, 2)
            with suppress(InputError):
                if len(points) > 1:
                    return DraftRoad(path, places, Road(points, closed and len(points) > 2, *rest))
            return DraftRoad(path, places, None)

        known, written = self._points, get(self.data, POINTS, [])
        self._points = {
            id(one): known.get(id(one)) or (one, RoutePoint.model_validate(one)) for one in written
        }
        points = [self._points[id(one)][1] for one in written]
        overrun = 0.0 if route.closed else STAGE_OVERRUN_M
        strips = [strip(POINTS, points, route.closed, route.surface, route.width_m, overrun)]
        for name, branch in zip(get(self.data, BRANCHES, {}), route.branches.values(), strict=False):
            looks = branch.surface or route.surface, branch.width_m or route.width_m
            made = strip((*BRANCHES, name, "points"), branch.points, False, *looks)
            strips.append(made._replace(joker=branch.compulsory))
        return strips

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
            spelt = earlier._spelt.get(id(table)) if earlier else None
            if spelt is None or spelt[1] is not road:
                alone = placed(empty.model_copy(update={name: [item]}), road, TomlDocument({}))
                spelt = table, road, getattr(alone, name)
            self._spelt[id(table)] = spelt
            found += [(index, one) for one in spelt[2]]
        return found

    @cached_property
    def shapes(self) -> list[tuple[Area | Patch, BaseGeometry]]:
        """The areas, then the patches."""
        items: list[tuple[int, Area | Patch]] = [*self.areas, *self.patches]
        return [(item, patch_shape(item)) for _, item in items]

    @cached_property
    def handles(self) -> tuple[list[KeyPath], Floats]:
        """All that can be picked up, and where. Each prop of a row is a handle of the whole row."""
        found: list[tuple[KeyPath, Any]] = []
        for strip in self.strips:
            found += [((*strip.path, index), at) for index, at in enumerate(strip.places.tolist())]
        for index, barrier in enumerate(self.file.barriers):
            found += [(("barriers", index, "points", n), at) for n, at in enumerate(barrier.points)]
        found += [(("arena", index), at) for index, at in enumerate(self.file.arena or ())]
        found += [(("heights", index), (mound.x, mound.y)) for index, mound in self.mounds]
        for index, patch in self.patches:
            middle = patch.center or patch_shape(patch).representative_point().coords[:1]
            found += [(("patches", index), at) for at in np.reshape(middle, (-1, 2)).tolist()]
        found += [(("props", index), prop.at) for index, prop in self.props]
        if "route" not in self.data:
            found.append((("start",), self.file.start.at))
        return [path for path, _ in found], np.array([at for _, at in found], float).reshape(-1, 2)

    def place(self, path: KeyPath) -> Point | None:
        """Where a selection is."""
        paths, places = self.handles
        return place_of(places[paths.index(path)].tolist()) if path in paths else None

    def bounds(self) -> Floats:
        """The south-west and north-east corners of the roads, or else of whatever there is."""
        parts = [strip.places for strip in self.strips] + [np.reshape(self.file.arena or [], (-1, 2))]
        parts += [np.column_stack([strip.road.x, strip.road.y]) for strip in self.strips if strip.road]
        places = np.concatenate(parts)
        places = places if len(places) else np.vstack([self.handles[1], [(0.0, 0.0)]])
        return np.array([places.min(axis=0), places.max(axis=0)])
