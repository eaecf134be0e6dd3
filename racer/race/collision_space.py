"""The pymunk space of a race: the shapes of walls, cars and loose props, and the search for contacts."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from random import Random
from typing import Any

import pymunk

from racer.race.collision_response import Contact
from racer.track.barriers import BARRIER_CATEGORY, BARRIER_RADIUS_M
from racer.track.level import Level
from racer.track.level_schema import FIXED_PROPS, LOOSE_PROPS, Prop
from racer.vehicle.rigid_body import Motion
from racer.vehicle.vehicle import Vehicle

CAR, WALL, LOOSE = 1, BARRIER_CATEGORY, 4
"""Category bits."""
CORNER_RADIUS_M = 0.35
"""Round corners glance off walls and each other instead of catching."""
LOOSE_DRAG = 14.0
"""m/s² at which a knocked cone slows."""
PROP_SLEEP_S, PROP_REST_SPEED = 0.1, 1e-3
_FIXED = pymunk.ShapeFilter(categories=WALL)
_SOLID = pymunk.ShapeFilter(categories=CAR)
_NO_COLLIDE = pymunk.ShapeFilter(categories=CAR, mask=WALL | LOOSE)
_NOT_CARS = pymunk.ShapeFilter(mask=WALL | LOOSE)


class _Body(pymunk.Body):
    """A quicker body. pymunk passes every assignment through Python, only for the sake of type checkers."""

    __setattr__ = object.__setattr__  # type: ignore[assignment]


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Every wall is kept, so looking for garbage among more and more of them only slows a long stage."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class CollisionSpace:
    """The finder of contacts. pymunk moves the loose props, and is told where each car is.

    Cars are numbered in the order that they are added.
    """

    @_collector_paused()
    def __init__(self, level: Level) -> None:
        self.space = space = pymunk.Space()
        # A prop at rest sleeps, and costs nothing. A car never does, since setting its pose wakes it.
        space.sleep_time_threshold, space.idle_speed_threshold = PROP_SLEEP_S, PROP_REST_SPEED
        if hasattr(pymunk, "SolverMode"):
            space.solver_mode = pymunk.SolverMode.BASELINE
        self._cars: dict[pymunk.Shape, int] = {}
        self._shapes: list[pymunk.Poly] = []
        self._posed: list[tuple[Vehicle, pymunk.Body]] = []
        self._props: dict[pymunk.Shape, int] = {}
        self._contacts: list[Contact] = []
        static = space.static_body
        walls: list[pymunk.Shape] = [
            pymunk.Circle(static, p.radius_m, (p.at[0], p.at[1]))
            for p in level.file.props
            if p.kind in FIXED_PROPS
        ]
        for barrier in level.barriers:
            points = [(x, y) for x, y in barrier.points.tolist()]
            for index, (start, end) in enumerate(pairwise(points)):
                if start != end:
                    segment = pymunk.Segment(static, start, end, BARRIER_RADIUS_M)
                    segment.set_neighbors(points[max(index - 1, 0)], points[min(index + 2, len(points) - 1)])
                    walls.append(segment)
        # pymunk's tree is not balanced, and shapes added in order along a road would make it a long chain.
        Random(0).shuffle(walls)
        for wall in walls:
            wall.filter = _FIXED
        space.add(*walls)
        self.loose = [(p.kind, self._add_loose(p)) for p in level.file.props if p.kind in LOOSE_PROPS]
        space.on_collision(pre_solve=self._collect)

    def add(self, vehicle: Vehicle) -> None:
        """Put a vehicle's shape in."""
        body = _Body(1.0, 1.0)
        shape = pymunk.Poly(body, _corners(vehicle), radius=CORNER_RADIUS_M)
        shape.filter = _SOLID
        self._cars[shape] = len(self._shapes)
        self._shapes.append(shape)
        self._posed.append((vehicle, body))
        self.space.add(body, shape)
        vehicle.space = self.space

    def reshape(self, car: int) -> None:
        """Follow a change in a vehicle's size or balance."""
        self._shapes[car].unsafe_set_vertices(_corners(self._posed[car][0]))

    def reach(self, car: int) -> float:
        """The radius about its centre of mass that holds a car's shape."""
        return max(corner.length for corner in self._shapes[car].get_vertices()) + CORNER_RADIUS_M

    def _add_loose(self, prop: Prop) -> pymunk.Body:
        """It slides against the ground's friction, which two joints with limited force stand in for."""
        mass, radius = LOOSE_PROPS[prop.kind]
        body = pymunk.Body(mass, pymunk.moment_for_circle(mass, 0, radius))
        body.position = prop.at[0], prop.at[1]
        shape = pymunk.Circle(body, radius)
        self._props[shape] = len(self._props)
        shape.filter = pymunk.ShapeFilter(categories=LOOSE)
        slide = pymunk.PivotJoint(self.space.static_body, body, (0, 0), (0, 0))
        spin = pymunk.GearJoint(self.space.static_body, body, 0, 1)
        slide.max_bias = spin.max_bias = 0
        slide.max_force, spin.max_force = LOOSE_DRAG * mass, LOOSE_DRAG * mass * radius / 2
        self.space.add(body, shape, slide, spin)
        return body

    def prop_motion(self, prop: int) -> Motion:
        """A loose prop's position and velocity."""
        body = self.loose[prop][1]
        (x, y), (vx, vy) = body.position, body.velocity
        return x, y, body.angle, vx, vy, body.angular_velocity

    def move_prop(self, prop: int, motion: Motion) -> None:
        """Set a loose prop's position and velocity."""
        body, (x, y, angle, vx, vy, spin) = self.loose[prop][1], motion
        body.position, body.angle, body.velocity, body.angular_velocity = (x, y), angle, (vx, vy), spin
        self.space.reindex_shapes_for_body(body)

    @property
    def props_are_asleep(self) -> bool:
        """Whether every loose prop has come to rest."""
        return all(body.is_sleeping for _, body in self.loose)

    def set_no_collide(self, car: int, no_collide: bool) -> None:
        """Let a car pass through other cars, or stop it doing so. Walls are always solid."""
        self._shapes[car].filter = _NO_COLLIDE if no_collide else _SOLID

    def is_no_collide(self, car: int) -> bool:
        """Whether a car passes through other cars."""
        return self._shapes[car].filter == _NO_COLLIDE

    def is_open(self, start: tuple[float, float], end: tuple[float, float], radius: float) -> bool:
        """Whether no barrier or solid prop lies within `radius` of a line."""
        probe = pymunk.Segment(pymunk.Body(body_type=pymunk.Body.KINEMATIC), start, end, radius)
        probe.filter = pymunk.ShapeFilter(mask=WALL)
        return not self.space.shape_query(probe)

    def clearance(self, x: float, y: float, limit: float) -> float:
        """The distance from a point to the nearest wall or prop, up to `limit`."""
        nearest = self.space.point_query_nearest((x, y), limit, _NOT_CARS)
        return nearest.distance if nearest else limit

    def shapes_in(self, box: tuple[float, float, float, float]) -> list[pymunk.Shape]:
        """The shapes in a box of west, south, east and north, as they are now."""
        self._pose_cars()
        for _, body in self._posed:
            self.space.reindex_shapes_for_body(body)
        return self.space.bb_query(pymunk.BB(*box), pymunk.ShapeFilter())

    def _pose_cars(self) -> None:
        for vehicle, body in self._posed:
            moved = vehicle.body
            body.position, body.angle = (moved.x, moved.y), moved.angle

    def step(self, dt: float) -> list[Contact]:
        """Move the loose props, and return every contact."""
        self._pose_cars()
        self._contacts = []
        self.space.step(dt)
        # pymunk finds contacts in an order that depends on its history, which a saved state does not hold.
        self._contacts.sort()
        return self._contacts

    def _collect(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: Any) -> None:
        """Note a contact, and keep pymunk's solver off it."""
        arbiter.process_collision = False
        found, (one, other) = arbiter.contact_point_set, map(self._number_of, arbiter.shapes)
        normal = -found.normal
        if one < 0 or 0 <= other < one:
            one, other, normal = other, one, found.normal
        depths = [max(1e-6, -point.distance) for point in found.points]
        middles = [(point.point_a + point.point_b) / 2 for point in found.points]
        x, y = (
            sum(at[axis] * d for at, d in zip(middles, depths, strict=True)) / sum(depths) for axis in (0, 1)
        )
        # Rounding hides the last bits, which depend on that history too.
        self._contacts.append(
            Contact(one, other, *(round(value, 8) for value in (x, y, *normal, max(depths))))
        )

    def _number_of(self, shape: pymunk.Shape) -> int:
        if shape in self._props:
            return len(self._shapes) + self._props[shape]
        return self._cars.get(shape, -1)


def _corners(vehicle: Vehicle) -> list[tuple[float, float]]:
    body = vehicle.spec.body
    x, y = body.length_m / 2 - CORNER_RADIUS_M, body.width_m / 2 - CORNER_RADIUS_M
    return [
        (vehicle.center_x + along * x, across * y) for along, across in ((1, 1), (-1, 1), (-1, -1), (1, -1))
    ]
