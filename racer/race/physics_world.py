"""The pymunk space: every collision, and all motion in the plane."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from math import hypot
from random import Random
from typing import Any

import pymunk

from racer.track.barriers import BARRIER_CATEGORY, BARRIER_RADIUS_M
from racer.track.level import Level
from racer.track.level_file import FIXED_PROPS, LOOSE_PROPS, Prop
from racer.vehicle.body_motion import Motion, motion_of, set_motion
from racer.vehicle.state import Stateful
from racer.vehicle.vehicle import Vehicle

CAR, WALL, LOOSE = 1, BARRIER_CATEGORY, 4
"""Collision types, and category bits."""
CORNER_RADIUS_M = 0.35
"""Round corners glance off walls and each other instead of catching."""
LOOSE_DRAG = 14.0
"""m/s² at which a knocked cone slows."""
PROP_SLEEP_S, PROP_REST_SPEED = 0.1, 1e-3
_FIXED = pymunk.ShapeFilter(categories=WALL)
_SOLID = pymunk.ShapeFilter(categories=CAR)
_NO_COLLIDE = pymunk.ShapeFilter(categories=CAR, mask=WALL | LOOSE)


@dataclass(frozen=True, slots=True)
class Hit:
    """The first touch of a car on a wall or on another car."""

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
        space.collision_slop = 0.02
        # A prop at rest sleeps, and costs nothing. A car never does, since setting its force wakes it.
        space.sleep_time_threshold, space.idle_speed_threshold = PROP_SLEEP_S, PROP_REST_SPEED
        if hasattr(pymunk, "SolverMode"):
            space.solver_mode = pymunk.SolverMode.BASELINE
        self._cars: dict[pymunk.Shape, int] = {}
        self._shapes: list[pymunk.Poly] = []
        self._hits: list[Hit] = []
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
            wall.friction, wall.elasticity, wall.collision_type = 0.25, 0.5, WALL
            wall.filter = _FIXED
        space.add(*walls)
        self.loose = [(p.kind, self._add_loose(p)) for p in level.file.props if p.kind in LOOSE_PROPS]
        space.on_collision(CAR, None, begin=self._touched, pre_solve=self._rubbed)

    def add(self, vehicle: Vehicle) -> None:
        """Put a vehicle in. Vehicles are numbered in the order that they are added."""
        shape = pymunk.Poly(vehicle.body, _corners(vehicle), radius=CORNER_RADIUS_M)
        shape.friction, shape.elasticity, shape.collision_type, shape.filter = 0.4, 0.35, CAR, _SOLID
        self._cars[shape] = len(self._shapes)
        self._shapes.append(shape)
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
        shape.friction, shape.elasticity, shape.collision_type = 0.5, 0.9, LOOSE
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
        """Advance, and return the hits that began."""
        self._hits, self.scrapes = [], {}
        self.space.step(dt)
        return self._hits

    def _touched(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: Any) -> None:
        own, other = arbiter.shapes
        contact = arbiter.contact_point_set
        if contact.points and other.collision_type != LOOSE and own.body and other.body:
            at = contact.points[0].point_a
            closing = own.body.velocity_at_world_point(at) - other.body.velocity_at_world_point(at)
            speed = max(0.0, closing.dot(contact.normal))
            self._hits.append(Hit(self._cars[own], other.collision_type == WALL, speed))

    def _rubbed(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: Any) -> None:
        own, other = arbiter.shapes
        points = arbiter.contact_point_set.points
        if points and other.collision_type != LOOSE and own.body and other.body:
            at = points[0].point_a
            self.scrapes[self._cars[own]] = (at.x, at.y, abs(own.body.velocity - other.body.velocity))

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
