"""The state of a hover craft's body, and the ray casts that its chassis can make."""

from collections.abc import Callable
from dataclasses import dataclass
from math import cos, sin
from typing import TypeAlias

Vector: TypeAlias = tuple[float, float, float]
"""A 3D vector: (forward, left, up) from a hull's centre of mass, or (east, north, up) in the world."""


@dataclass(slots=True, kw_only=True)
class RayHit:
    """The result of a ray cast that hit something."""

    distance: float
    """Distance along the ray to the hit, in metres. It is 0 if the ray starts under the ground."""
    point: Vector
    """The position of the hit, in the world."""
    surface: str
    """The id of the ground surface at the hit."""
    grip: float
    """A road tyre's peak friction coefficient on the surface that was hit: 1.17 on tarmac, 0.1 on ice."""
    barrier: bool = False
    """Whether the ray hit a barrier rather than the ground."""


@dataclass(frozen=True, slots=True)
class Ray:
    """The record of one ray that a hover craft's chassis cast, as listed in `Frame.rays`."""

    at: Vector
    """The ray's origin in the hull's axes: metres forward, left and up from the centre of mass."""
    start: Vector
    """The ray's origin in the world."""
    end: Vector
    """The world position of the hit, or of the ray's far end if it missed."""
    compression: float
    """The share of the ray's length that lies beyond the hit, or 0 for a miss."""
    barrier: bool
    """Whether the ray hit a barrier."""


def _level_tarmac(at: Vector, start: Vector, direction: Vector, length: float) -> RayHit | None:
    if start[2] > -direction[2] * length:
        return None
    t = start[2] / -direction[2] if start[2] > 0 else 0.0
    point = (start[0] + t * direction[0], start[1] + t * direction[1], 0.0)
    return RayHit(distance=t, point=point, surface="tarmac", grip=1.17)


@dataclass(kw_only=True)
class Hull:
    """The position and motion of a hover craft's body, with a method to cast rays at the ground.

    Outside a race, the ground is flat tarmac at z = 0.
    """

    x: float = 0.0
    """Position east, in metres."""
    y: float = 0.0
    """Position north, in metres."""
    z: float = 0.8
    """Height, in metres."""
    heading: float = 0.0
    """Heading in radians, anticlockwise from east."""
    pitch: float = 0.0
    """Pitch in radians, nose up positive."""
    roll: float = 0.0
    """Roll in radians, left side up positive."""
    side_speed: float = 0.0
    """Speed to the left of the heading, in m/s. `Signals.speed` is the speed along the heading."""
    climb: float = 0.0
    """Upward speed, in m/s."""
    pitch_rate: float = 0.0
    """Rate of change of pitch, in rad/s."""
    roll_rate: float = 0.0
    """Rate of change of roll, in rad/s."""
    _cast: Callable[[Vector, Vector, Vector, float], RayHit | None] = _level_tarmac
    _angles: Vector = (0.0, 0.0, 0.0)
    _axes: tuple[Vector, Vector, Vector] = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))

    def to_world(self, vector: Vector) -> Vector:
        """Rotate `vector` from the hull's axes into the world's."""
        angles = (self.heading, self.pitch, self.roll)
        if angles != self._angles:
            # Parts call this on a read-only view, so write to the dictionary that the view shares.
            vars(self).update(_angles=angles, _axes=_axes(*angles))
        x, y, z = vector
        (fx, fy, fz), (sx, sy, sz), (ux, uy, uz) = self._axes
        return x * fx + y * sx + z * ux, x * fy + y * sy + z * uy, x * fz + y * sz + z * uz

    def ray(self, at: Vector, length: float, direction: Vector | None = None) -> RayHit | None:
        """Cast a ray from the point `at`, and return its hit, or None if none is within `length` metres.

        `at` and the unit vector `direction` are in the hull's axes (forward, left, up). By default the ray
        points straight down in the world, however the hull is tilted.
        """
        x, y, z = self.to_world(at)
        along = (0.0, 0.0, -1.0) if direction is None else self.to_world(direction)
        return self._cast(at, (self.x + x, self.y + y, self.z + z), along, length)


def _axes(heading: float, pitch: float, roll: float) -> tuple[Vector, Vector, Vector]:
    """Return the hull's forward, left and up axes as unit vectors in the world."""
    ch, sh = cos(heading), sin(heading)
    cp, sp = cos(pitch), sin(pitch)
    cr, sr = cos(roll), sin(roll)
    forward = (ch * cp, sh * cp, sp)
    left = (-sh * cr - ch * sp * sr, ch * cr - sh * sp * sr, cp * sr)
    up = (sh * sr - ch * sp * cr, -ch * sr - sh * sp * cr, cp * cr)
    return forward, left, up
