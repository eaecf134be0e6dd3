"""The pymunk space: every collision, and all motion in the plane."""

from dataclasses import dataclass
from itertools import pairwise
from math import hypot
from random import Random
from typing import Any

import pymunk

from racer.track.barriers import BARRIER_CATEGORY, BARRIER_RADIUS_M
from racer.track.level import Level
from racer.vehicle.vehicle import Vehicle

CAR, WALL = 1, BARRIER_CATEGORY
"""Collision types, and category bits."""
CORNER_RADIUS_M = 0.35
"""Round corners glance off walls and each other instead of catching."""
_SOLID = pymunk.ShapeFilter(categories=CAR)
_GHOST = pymunk.ShapeFilter(categories=CAR, mask=WALL)


@dataclass(frozen=True, slots=True)
class Hit:
    """The first touch of a car on a wall or on another car."""

    car: int
    wall: bool
    speed: float
    """m/s at which the two were closing."""
    x: float
    y: float


class World:
    """Built afresh for each race, since a copied space does not repeat the original."""

    def __init__(self, level: Level) -> None:
        self.space = space = pymunk.Space()
        space.collision_slop = 0.02
        if hasattr(pymunk, "SolverMode"):
            space.solver_mode = pymunk.SolverMode.BASELINE
        self._cars: dict[pymunk.Shape, int] = {}
        self._shapes: list[pymunk.Shape] = []
        self._hits: list[Hit] = []
        static = space.static_body
        walls: list[pymunk.Shape] = [
            pymunk.Circle(static, p.radius_m, (p.at[0], p.at[1])) for p in level.file.props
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
            wall.filter = pymunk.ShapeFilter(categories=WALL)
        space.add(*walls)
        space.on_collision(CAR, None, begin=self._touched)

    def add(self, vehicle: Vehicle) -> None:
        """Put a vehicle in. Vehicles are numbered in the order that they are added."""
        body, r = vehicle.build.body, CORNER_RADIUS_M
        x, y = body.length_m / 2 - r, body.width_m / 2 - r
        corners = [(vehicle.center_x + along * x, across * y) for along in (-1, 1) for across in (-1, 1)]
        shape = pymunk.Poly(vehicle.body, corners, radius=r)
        shape.friction, shape.elasticity, shape.collision_type, shape.filter = 0.4, 0.35, CAR, _SOLID
        self._cars[shape] = len(self._shapes)
        self._shapes.append(shape)
        self.space.add(vehicle.body, shape)

    def set_ghost(self, car: int, ghost: bool) -> None:
        """A ghost passes through other cars, but not through walls."""
        self._shapes[car].filter = _GHOST if ghost else _SOLID

    def step(self, dt: float) -> list[Hit]:
        """Advance, and return the hits that began."""
        self._hits = []
        self.space.step(dt)
        return self._hits

    def _touched(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: Any) -> None:
        own, other = arbiter.shapes
        contact = arbiter.contact_point_set
        if contact.points and own.body and other.body:
            at = contact.points[0].point_a
            closing = own.body.velocity_at_world_point(at) - other.body.velocity_at_world_point(at)
            speed = max(0.0, closing.dot(contact.normal))
            self._hits.append(Hit(self._cars[own], other.collision_type == WALL, speed, at.x, at.y))


def apart(one: Vehicle, other: Vehicle) -> float:
    """The distance between two vehicles."""
    return hypot(one.x - other.x, one.y - other.y)
