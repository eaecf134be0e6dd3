"""Casts a hover craft's rays at the ground and at barriers, and keeps a record of them."""

from math import hypot, isinf, isnan
from typing import Any, Final

import pymunk

from racer.api import Ray, RayHit, Vector
from racer.track.barriers import BARRIER_CATEGORY, BARRIER_HEIGHT_M
from racer.track.terrain.ground import GroundQuery
from racer.vehicle.state_saving import Stateful

MAX_RAYS: Final = 64
MAX_RAY_M: Final = 50.0
"""Maximum length of a ray, and maximum distance of its origin from the hull, in metres."""
_BARRIER_SEARCH_M: Final = 30.0
_new: Final = object.__new__
_BARRIERS: Final = pymunk.ShapeFilter(mask=BARRIER_CATEGORY)


def plain_vector(vector: Any) -> Any:
    """Convert any sequence of three numbers from a plugin to a `Vector` of built-in floats.

    One that needs no change is returned itself. Compiled code would rebuild a result typed as a `Vector`.
    """
    is_triple = type(vector) is tuple and len(vector) == 3
    if is_triple and type(vector[0]) is float and type(vector[1]) is float and type(vector[2]) is float:
        return vector
    x, y, z = vector
    return float(x), float(y), float(z)


class RayCaster(Stateful):
    """Casts the rays of one hover craft, and records them. Call `begin` at the start of each tick."""

    STATE = ("_casts", "_clear_x", "_clear_y", "_clear_m")

    def __init__(self, ground: GroundQuery) -> None:
        self._ground = ground
        self._space: pymunk.Space | None = None
        self._casts: list[tuple[Any, ...]] = []
        """The arguments and the result of each `_cast` in this tick."""
        self._clear_x = 0.0
        self._clear_y = 0.0
        self._clear_m = 0.0

    def __deepcopy__(self, memo: object) -> "RayCaster":
        # A part may keep a copy of its hull, and the copy's rays must still be cast in the running race.
        return self

    def begin(self, space: pymunk.Space | None, x: float, y: float) -> None:
        """Start a new tick for a craft at `(x, y)`, and forget the last tick's rays.

        If the craft has moved far enough, this also measures the distance to the nearest barrier in `space`
        again. Rays that stay within that distance skip the barrier test.
        """
        self._casts = []
        self._space = space
        if space is not None and hypot(x - self._clear_x, y - self._clear_y) > 0.3 * self._clear_m - 0.3:
            nearest = space.point_query_nearest((x, y), _BARRIER_SEARCH_M, _BARRIERS)
            self._clear_x, self._clear_y = x, y
            self._clear_m = nearest.distance if nearest else _BARRIER_SEARCH_M

    def cast(self, at: Any, start: Any, direction: Any, length: Any) -> RayHit | None:
        """Cast a ray for `Hull.ray`, and return its hit or None.

        The arguments come from a plugin, so they may be any sequences and any kind of number.
        """
        at = plain_vector(at)
        start = plain_vector(start)
        direction = plain_vector(direction)
        if type(length) is not float:
            length = float(length)
        hit = self._cast(at, start, direction, length)
        self._casts.append((at, start, direction, length, hit))
        return hit

    def _cast(self, at: Vector, start: Vector, direction: Vector, length: float) -> RayHit | None:
        """Cast one ray, and return where it hits the ground or a barrier, or None.

        `at` is the ray's origin relative to the hull, and `start` is the same point in the world.

        The ground hit is found in two steps. The ray is first intersected with the ground's tangent plane
        under `start`, and then with the tangent plane at that first guess.
        """
        x, y, z = start
        dx, dy, dz = direction
        in_reach = at[0] * at[0] + at[1] * at[1] + at[2] * at[2] <= MAX_RAY_M * MAX_RAY_M
        is_unit = 0.81 < dx * dx + dy * dy + dz * dz < 1.21  # A length from 0.9 to 1.1.
        if not (0.0 < length <= MAX_RAY_M and in_reach and is_unit):
            raise ValueError(
                f"a ray needs a unit direction, and a length and an origin within {MAX_RAY_M:g} m"
            )
        if len(self._casts) >= MAX_RAYS or isnan(x + y) or isinf(x + y):
            raise ValueError(f"a chassis may cast up to {MAX_RAYS} rays in a tick")
        t = 0.0
        for _ in range(2 if dx or dy else 1):
            height, east, north, surface = self._ground.at(x + t * dx, y + t * dy)
            gap = z + t * dz - height
            closing = east * dx + north * dy - dz
            if t == 0.0 and gap <= 0.0:
                break
            t = max(0.0, t + gap / closing) if closing > 1e-3 else 2 * length
            if t > 2 * length:
                break
        on_barrier = self._distance_to_barrier(start, direction, min(t, length), height)
        if on_barrier is not None:
            t = on_barrier
        hit = None
        if t <= length:
            # Calling the constructor with keywords would take half of a ray's time.
            hit = _new(RayHit)
            hit.distance = t
            hit.point = (x + t * dx, y + t * dy, z + t * dz if t else max(z, height))
            hit.surface = surface.id
            hit.grip = surface.peak
            hit.barrier = on_barrier is not None
        return hit

    def _is_clear(self, x: float, y: float) -> bool:
        east, north = x - self._clear_x, y - self._clear_y
        radius = self._clear_m
        return radius > 0.0 and east * east + north * north < radius * radius

    def _distance_to_barrier(
        self, start: Vector, direction: Vector, end: float, ground: float
    ) -> float | None:
        """Return the distance along a ray to the first barrier, or None if there is none within `end` metres.

        `ground` is the height of the ground that the barriers stand on.
        """
        x, y, z = start
        dx, dy, dz = direction
        far = (x + end * dx, y + end * dy)
        space = self._space
        if space is None or (self._is_clear(x, y) and self._is_clear(far[0], far[1])):
            return None
        above = z - ground - BARRIER_HEIGHT_M
        if above > 0 and above > -dz * end:
            return None
        low = above / -dz if above > 0 else 0.0
        near = (x + low * dx, y + low * dy)
        if space.point_query_nearest(near, 0.0, _BARRIERS):
            return low
        side = space.segment_query_first(near, far, 0.0, _BARRIERS) if near != far else None
        return low + side.alpha * (end - low) if side else None

    def record(self) -> list[Ray]:
        """Return the rays that were cast in this tick."""
        rays = []
        for at, (x, y, z), (dx, dy, dz), length, hit in self._casts:
            if hit is None:
                end = (x + length * dx, y + length * dy, z + length * dz)
                rays.append(Ray(at, (x, y, z), end, 0.0, False))
            else:
                rays.append(Ray(at, (x, y, z), hit.point, 1 - hit.distance / length, bool(hit.barrier)))
        return rays
