"""The pymunk space of a race: the shapes of walls, cars and loose props, and the search for contacts."""

from itertools import pairwise
from random import Random
from typing import Any

import pymunk

from racer.files.garbage_collector import collector_paused
from racer.race.collision_response import Contact
from racer.track.barriers import BARRIER_CATEGORY, BARRIER_RADIUS_M
from racer.track.level import Level
from racer.track.level_schema import FIXED_PROPS, LOOSE_PROPS, Prop
from racer.vehicle.rigid_body import Motion
from racer.vehicle.vehicle import Vehicle

# The collision category bits of pymunk's shape filters.
CAR = 1
WALL = BARRIER_CATEGORY
LOOSE = 4

CORNER_RADIUS_M = 0.35
"""Corner radius of a car's collision shape, in metres. Round corners glance off instead of catching."""
LOOSE_DRAG = 14.0
"""Deceleration of a loose prop, such as a cone, as it slides on the ground, in m/s²."""
PROP_SLEEP_S = 0.1
"""Time for which a loose prop must be at rest before pymunk stops simulating it, in seconds."""
PROP_REST_SPEED = 1e-3
"""Speed below which a loose prop counts as at rest, in m/s."""
_FIXED = pymunk.ShapeFilter(categories=WALL)
_SOLID = pymunk.ShapeFilter(categories=CAR)
_NO_COLLIDE = pymunk.ShapeFilter(categories=CAR, mask=WALL | LOOSE)
_NOT_CARS = pymunk.ShapeFilter(mask=WALL | LOOSE)


class _Body(pymunk.Body):
    """A pymunk body with faster attribute assignment.

    pymunk's own body passes every assignment through Python, only for the sake of type checkers.
    """

    __setattr__ = object.__setattr__  # type: ignore[assignment]


class CollisionSpace:
    """The pymunk space that finds the contacts between a race's cars, walls and loose props.

    pymunk moves only the loose props. Cars are moved elsewhere, and their poses are copied in. Cars are
    numbered in the order that they are added.
    """

    @collector_paused()
    def __init__(self, level: Level) -> None:
        space = pymunk.Space()
        self.space = space
        # A prop at rest sleeps, and costs nothing. A car never does, since setting its pose wakes it.
        space.sleep_time_threshold = PROP_SLEEP_S
        space.idle_speed_threshold = PROP_REST_SPEED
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
        self._awake = set(range(len(self.loose)))
        """The loose props that may have moved since `_motions` was last brought up to date."""
        self._motions = [self.prop_motion(prop) for prop in range(len(self.loose))]
        space.on_collision(pre_solve=self._collect)

    def add(self, vehicle: Vehicle) -> None:
        """Add a vehicle's collision shape to the space."""
        body = _Body(1.0, 1.0)
        shape = pymunk.Poly(body, _corners(vehicle), radius=CORNER_RADIUS_M)
        shape.filter = _SOLID
        self._cars[shape] = len(self._shapes)
        self._shapes.append(shape)
        self._posed.append((vehicle, body))
        self.space.add(body, shape)
        vehicle.space = self.space

    def reshape(self, car: int) -> None:
        """Update the collision shape of car number `car` after a change to its size or centre of mass."""
        self._shapes[car].unsafe_set_vertices(_corners(self._posed[car][0]))

    def reach(self, car: int) -> float:
        """Return the radius in metres about a car's centre of mass that encloses its collision shape."""
        return max(corner.length for corner in self._shapes[car].get_vertices()) + CORNER_RADIUS_M

    def _add_loose(self, prop: Prop) -> pymunk.Body:
        """Add a loose prop and return its body. Two joints with limited force model the ground's friction."""
        mass, radius = LOOSE_PROPS[prop.kind]
        body = pymunk.Body(mass, pymunk.moment_for_circle(mass, 0, radius))
        body.position = prop.at[0], prop.at[1]
        shape = pymunk.Circle(body, radius)
        self._props[shape] = len(self._props)
        shape.filter = pymunk.ShapeFilter(categories=LOOSE)
        slide = pymunk.PivotJoint(self.space.static_body, body, (0, 0), (0, 0))
        spin = pymunk.GearJoint(self.space.static_body, body, 0, 1)
        slide.max_bias = 0
        spin.max_bias = 0
        slide.max_force = LOOSE_DRAG * mass
        spin.max_force = LOOSE_DRAG * mass * radius / 2
        self.space.add(body, shape, slide, spin)
        return body

    def prop_motion(self, prop: int) -> Motion:
        """Return the position and velocity of loose prop number `prop`."""
        body = self.loose[prop][1]
        x, y = body.position
        vx, vy = body.velocity
        return x, y, body.angle, vx, vy, body.angular_velocity

    def prop_motions(self) -> list[Motion]:
        """Return the `prop_motion` of every loose prop. While all are asleep, the list stays the same one."""
        if self._awake:
            self._motions = self._motions.copy()
        for prop in list(self._awake):
            self._motions[prop] = self.prop_motion(prop)
            if self.loose[prop][1].is_sleeping:
                self._awake.remove(prop)
        return self._motions

    def move_prop(self, prop: int, motion: Motion) -> None:
        """Set the position and velocity of loose prop number `prop`."""
        body = self.loose[prop][1]
        x, y, angle, vx, vy, spin = motion
        body.position = x, y
        body.angle = angle
        body.velocity = vx, vy
        body.angular_velocity = spin
        self.space.reindex_shapes_for_body(body)
        self._awake.add(prop)

    @property
    def props_are_asleep(self) -> bool:
        """Whether every loose prop has come to rest."""
        return all(body.is_sleeping for _, body in self.loose)

    def set_no_collide(self, car: int, no_collide: bool) -> None:
        """Set whether car number `car` passes through other cars. Walls are always solid."""
        self._shapes[car].filter = _NO_COLLIDE if no_collide else _SOLID

    def is_no_collide(self, car: int) -> bool:
        """Return whether car number `car` passes through other cars."""
        return self._shapes[car].filter == _NO_COLLIDE

    def is_open(self, start: tuple[float, float], end: tuple[float, float], radius: float) -> bool:
        """Return whether no barrier or fixed prop is within `radius` metres of the line `start` to `end`."""
        probe = pymunk.Segment(pymunk.Body(body_type=pymunk.Body.KINEMATIC), start, end, radius)
        probe.filter = pymunk.ShapeFilter(mask=WALL)
        return not self.space.shape_query(probe)

    def clearance(self, x: float, y: float, limit: float) -> float:
        """Return the distance in metres from (x, y) to the nearest wall or prop, up to `limit`."""
        nearest = self.space.point_query_nearest((x, y), limit, _NOT_CARS)
        return nearest.distance if nearest else limit

    def shapes_in(self, box: tuple[float, float, float, float]) -> list[pymunk.Shape]:
        """Return the shapes that currently overlap `box`, which is (west, south, east, north)."""
        self._pose_cars()
        for _, body in self._posed:
            self.space.reindex_shapes_for_body(body)
        return self.space.bb_query(pymunk.BB(*box), pymunk.ShapeFilter())

    def _pose_cars(self) -> None:
        for vehicle, body in self._posed:
            moved = vehicle.body
            body.position = (moved.x, moved.y)
            body.angle = moved.angle

    def step(self, dt: float) -> list[Contact]:
        """Move the loose props by `dt` seconds, and return every contact in a repeatable order."""
        self._pose_cars()
        self._contacts = []
        self.space.step(dt)
        # pymunk finds contacts in an order that depends on its history, which a saved state does not include.
        self._contacts.sort()
        return self._contacts

    def _collect(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: Any) -> None:
        """Record a contact that pymunk found, and stop pymunk's own solver from resolving it."""
        arbiter.process_collision = False
        self._awake.update(self._props[shape] for shape in arbiter.shapes if shape in self._props)
        found = arbiter.contact_point_set
        one, other = map(self._number_of, arbiter.shapes)
        normal = -found.normal
        if one < 0 or 0 <= other < one:
            one, other = other, one
            normal = found.normal
        depths = [max(1e-6, -point.distance) for point in found.points]
        middles = [(point.point_a + point.point_b) / 2 for point in found.points]
        x = sum(at.x * depth for at, depth in zip(middles, depths, strict=True)) / sum(depths)
        y = sum(at.y * depth for at, depth in zip(middles, depths, strict=True)) / sum(depths)
        # The last bits depend on pymunk's history, so they are rounded away.
        rounded = [round(value, 8) for value in (x, y, *normal, max(depths))]
        self._contacts.append(Contact(one, other, *rounded))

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
