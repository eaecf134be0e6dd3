"""The pymunk space: all motion in the plane, and the search for contacts."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from math import hypot
from random import Random
from typing import Any

import pymunk

from racer.race.collision_response import Contact, hit_car, hit_prop, hit_wall, turn_off_wall
from racer.track.barriers import BARRIER_CATEGORY, BARRIER_RADIUS_M
from racer.track.level import Level
from racer.track.level_schema_and_defaults import FIXED_PROPS, LOOSE_PROPS, Prop
from racer.vehicle.pymunk_body_state import Motion, motion_of, set_motion
from racer.vehicle.state_saving import Stateful
from racer.vehicle.vehicle import Vehicle

CAR, WALL, LOOSE = 1, BARRIER_CATEGORY, 4
"""Category bits."""
CORNER_RADIUS_M = 0.35
"""Round corners glance off walls and each other instead of catching."""
CLEARING_HEIGHT_M = 1.3
"""The height of a car's roof. One that flies this far above another, or above a loose prop, clears it."""
LOOSE_DRAG = 14.0
"""m/s² at which a knocked cone slows."""
PROP_SLEEP_S, PROP_REST_SPEED = 0.1, 1e-3
_FIXED = pymunk.ShapeFilter(categories=WALL)
_SOLID = pymunk.ShapeFilter(categories=CAR)
_NO_COLLIDE = pymunk.ShapeFilter(categories=CAR, mask=WALL | LOOSE)


@dataclass(frozen=True, slots=True)
class Hit:
    """A car's contact with a wall or with another car, in one tick."""

    car: int
    wall: bool
    speed: float
    """m/s at which the two were closing."""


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


class PhysicsWorld(Stateful):
    """The collision space of one race."""

    STATE = ("_passing_through", "_loose_motions")

    @_collector_paused()
    def __init__(self, level: Level) -> None:
        self.space = space = pymunk.Space()
        # A prop at rest sleeps, and costs nothing. A car never does, since setting its force wakes it.
        space.sleep_time_threshold, space.idle_speed_threshold = PROP_SLEEP_S, PROP_REST_SPEED
        if hasattr(pymunk, "SolverMode"):
            space.solver_mode = pymunk.SolverMode.BASELINE
        self._cars: dict[pymunk.Shape, int] = {}
        self._shapes: list[pymunk.Poly] = []
        self._vehicles: list[Vehicle] = []
        self._props: dict[pymunk.Shape, int] = {}
        self._contacts: list[Contact] = []
        self.scrapes: dict[int, tuple[float, float, float]] = {}
        """By car, where its body rubbed on a wall or a car in the last step, and how fast."""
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
        """Put a vehicle in. Vehicles are numbered in the order that they are added."""
        shape = pymunk.Poly(vehicle.body, _corners(vehicle), radius=CORNER_RADIUS_M)
        shape.filter = _SOLID
        self._cars[shape] = len(self._shapes)
        self._shapes.append(shape)
        self._vehicles.append(vehicle)
        self.space.add(vehicle.body, shape)

    def reshape(self, car: int, vehicle: Vehicle) -> None:
        """Follow a change in a vehicle's size or balance."""
        self._shapes[car].unsafe_set_vertices(_corners(vehicle))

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

    def set_no_collide(self, car: int, no_collide: bool) -> None:
        """Let a car pass through other cars, or stop it doing so. Walls are always solid."""
        self._shapes[car].filter = _NO_COLLIDE if no_collide else _SOLID

    def is_open(self, start: tuple[float, float], end: tuple[float, float], radius: float) -> bool:
        """Whether no barrier or solid prop lies within `radius` of a line."""
        probe = pymunk.Segment(pymunk.Body(body_type=pymunk.Body.KINEMATIC), start, end, radius)
        probe.filter = pymunk.ShapeFilter(mask=WALL)
        return not self.space.shape_query(probe)

    def step(self, dt: float) -> list[Hit]:
        """Advance, resolve every contact, and return the cars' hits."""
        self._contacts, self.scrapes = [], {}
        self.space.step(dt)
        if not self._contacts:
            return []
        hits, cars = [], len(self._shapes)
        bodies = [*(vehicle.body for vehicle in self._vehicles), *(body for _, body in self.loose)]
        # pymunk finds contacts in an order that depends on its history, which a saved state does not hold.
        for contact in sorted(self._contacts):
            first, second = contact.first, contact.second
            body, other = bodies[first], None if second < 0 else bodies[second]
            if other is not None and first < cars and self._one_is_above(first, second):
                continue
            if max(first, second) >= cars:
                hit_prop(body, other, contact)
            elif other is None:
                rubbing = first not in self.scrapes
                self.scrapes[first] = contact.x, contact.y, abs(body.velocity)
                hits.append(Hit(first, True, hit_wall(body, contact, dt, rubbing)))
                turn_off_wall(self._vehicles[first], contact)
            else:
                scrape = contact.x, contact.y, abs(body.velocity - other.velocity)
                self.scrapes[first] = self.scrapes[second] = scrape
                speed = hit_car(body, other, contact)
                hits += [Hit(first, False, speed), Hit(second, False, speed)]
        return hits

    def _one_is_above(self, car: int, other: int) -> bool:
        """Whether a car and another, or a loose prop, pass one over the other."""
        one = self._vehicles[car]
        if other >= len(self._vehicles):
            return one.airborne and one.height_above_ground > CLEARING_HEIGHT_M
        low, high = sorted((one, self._vehicles[other]), key=lambda vehicle: vehicle.z)
        # On a slope, a car can be that much higher than its neighbour and yet be barely off the ground.
        gap = min(high.z - low.z, high.height_above_ground - low.height_above_ground)
        return high.airborne and gap > CLEARING_HEIGHT_M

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

    @property
    def _passing_through(self) -> list[bool]:
        return [shape.filter == _NO_COLLIDE for shape in self._shapes]

    @_passing_through.setter
    def _passing_through(self, flags: list[bool]) -> None:
        for car, flag in enumerate(flags):
            self.set_no_collide(car, flag)

    @property
    def _loose_motions(self) -> list[Motion]:
        return [motion_of(body) for _, body in self.loose]

    @_loose_motions.setter
    def _loose_motions(self, motions: list[Motion]) -> None:
        for (_, body), motion in zip(self.loose, motions, strict=True):
            if motion != motion_of(body):
                set_motion(body, motion)


def _corners(vehicle: Vehicle) -> list[tuple[float, float]]:
    body = vehicle.spec.body
    x, y = body.length_m / 2 - CORNER_RADIUS_M, body.width_m / 2 - CORNER_RADIUS_M
    return [
        (vehicle.center_x + along * x, across * y) for along, across in ((1, 1), (-1, 1), (-1, -1), (1, -1))
    ]


def distance_between(one: Vehicle, other: Vehicle) -> float:
    """The distance between two vehicles."""
    return hypot(one.x - other.x, one.y - other.y)
