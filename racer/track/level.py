"""The `Level` class, which builds the roads, barriers and ground that a level file describes."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from racer.files.toml_document import TomlDocument
from racer.track.barriers import Barrier, corridor, fence
from racer.track.level_limits import check_limits
from racer.track.level_outline import LevelOutline
from racer.track.point_index import PointIndex
from racer.track.road import Road
from racer.track.route_relative_positions import placed
from racer.track.spline import Floats, Ints
from racer.track.starting_grid import slot_position
from racer.track.surfaces import Surface, surfaces
from racer.track.terrain.chunk_baker import ChunkBaker, patch_shape
from racer.track.terrain.decor_areas import DecorAreas
from racer.track.terrain.ground import Ground
from racer.track.terrain.heights import BaseHeight

OPEN_ARENA_M = 500.0
"""Side length in metres of the fenced square on a level that has neither a route nor an arena."""


class Level(LevelOutline):
    """A parsed level file and the geometry built from it. Expensive attributes are built on first use."""

    is_reversed = False

    def __init__(self, document: TomlDocument) -> None:
        super().__init__(document)
        self.file = placed(self.written, self.route.road if self.route else None, document)
        """The level file with every prop, patch and area converted to a map position."""
        self._check(document)
        check_limits(self.file, self.route.roads if self.route else [], self.height_shapes, document)

    @property
    def forward(self) -> "Level":
        return self

    def _check(self, document: TomlDocument) -> None:
        length = self.route.length if self.route else None
        for index, patch in enumerate(self.file.heights):
            if patch.at_m is not None and (length is None or patch.at_m > length):
                problem = f"the route is {length:.0f} m long" if length else "there is no route; use center"
                raise document.error(("heights", index, "at_m"), problem)
        if self.file.arena and not shapely.Polygon(self.file.arena).is_valid:
            raise document.error(("arena",), "the outline crosses itself, or encloses no area")
        if not self.route and not self.arena.contains(shapely.Point(self.file.start.at)):
            raise document.error(("start", "at"), "the start is outside the arena")

    @cached_property
    def arena(self) -> BaseGeometry:
        """The area inside the outer barriers, where cars can drive."""
        areas: list[BaseGeometry] = [shapely.Polygon(self.file.arena)] if self.file.arena else []
        if self.route and self.file.route:
            areas.append(corridor(self.route.roads, self.file.route.verge_m))
        if not areas:
            return shapely.Point(self.file.start.at).buffer(OPEN_ARENA_M / 2, cap_style="square")
        return shapely.union_all(areas)

    @cached_property
    def barriers(self) -> list[Barrier]:
        """All barriers: the fence around the arena, followed by any that the level file lists."""
        default_kind = self.file.barrier or self.landscape.barrier
        listed = [Barrier(table.kind or default_kind, np.array(table.points)) for table in self.file.barriers]
        return fence(self.arena, default_kind) + listed

    @cached_property
    def ground(self) -> Ground:
        """The `Ground`, which looks up the height and surface at any position on this level."""
        file = self.file
        route = self.route
        relief_m = file.relief_m
        if relief_m is None:
            relief_m = self.landscape.relief_m if route and not file.arena else 0.0
        base = BaseHeight(route.road if route else None, relief_m)
        baker = ChunkBaker(route.roads if route else [], base, self.height_shapes, file.patches)
        drag = 0.0 if file.arena or route is None else self.landscape.verge_drag
        if file.route and file.route.verge_drag is not None:
            drag = file.route.verge_drag
        return Ground(baker, replace(surfaces()[file.ground or self.landscape.ground], drag=drag))

    @cached_property
    def decor(self) -> DecorAreas:
        """The decorative water, fields and cliffs around the road."""
        return DecorAreas(self.file, self.landscape, self.arena, self.route.road if self.route else None)

    def surfaces_at(self, road: Road, x: Floats, y: Floats) -> Ints:
        """Return the `Surface.index` of the ground at each point `(x, y)` along `road`.

        Patches that cover the road, such as ice, are taken into account. This is done without computing any
        chunks of ground. `x` and `y` must give one point on the road for each sample of `road`.
        """
        found: Ints = road.surface.copy()
        point_index = PointIndex(x, y)
        for surface, shape in self.ground.baker.patches:
            near = point_index.within(*shape.bounds)
            found[near[shapely.contains_xy(shape, x[near], y[near])]] = surface.index
        return found

    def patch_outlines(self) -> Iterator[tuple[Surface, list[tuple[float, float]]]]:
        """Yield the surface and outline of each patch: a shape of ground with its own surface, such as ice.

        The outline of a ring also goes round its hole, so that it can be filled as a single polygon.
        """
        for patch in self.file.patches:
            for polygon in filter(None, shapely.get_parts(patch_shape(patch))):
                outline = [(x, y) for x, y in shapely.get_coordinates(polygon).tolist()]
                yield surfaces()[patch.surface], outline

    def grid_position(self, slot: int, cars: int) -> tuple[float, float]:
        """Return where car number `slot` starts on a grid of `cars` cars. Slot 0 is in front.

        The result is (distance ahead of the start line, offset to the left), in metres.
        """
        return slot_position(self.route.road if self.route else None, slot, cars)

    def grid_pose(self, slot: int, cars: int) -> tuple[float, float, float]:
        """Return the map x, y and heading of a starting slot, on a grid of `cars` cars."""
        along, side = self.grid_position(slot, cars)
        if self.route:
            return self.route.road.pose(along, side)
        (x, y) = self.file.start.at
        heading = math.radians(self.file.start.heading_deg)
        cos, sin = math.cos(heading), math.sin(heading)
        return x + along * cos - side * sin, y + along * sin + side * cos, heading
