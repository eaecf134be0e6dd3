"""The state of a hover craft's body, and the ray casts that its chassis can make."""

from collections.abc import Callable
from dataclasses import dataclass
from math import cos, sin
from typing import TypeAlias

Vector: TypeAlias = tuple[float, float, float]
"""On the hull: forward, left and up from the centre of mass. In the world: east, north and up."""


@dataclass(slots=True, kw_only=True)
class RayHit:
    """The result of a ray cast that hit something."""

    distance: float
    """m along the ray. It is 0 for a ray that starts under the ground."""
    point: Vector
    """The position of the hit, in the world."""
    surface: str
    """The id of the ground there."""
    grip: float
    """A road tyre's peak friction on that ground: 1.17 on tarmac, 0.1 on ice."""
    barrier: bool = False
    """It hit a barrier, not the ground."""


@dataclass(frozen=True, slots=True)
class Ray:
    """A ray that was cast, as the frame records it."""

    at: Vector
    """Its origin on the hull."""
    start: Vector
    """Its origin in the world."""
    end: Vector
    """Where it hit, or ran out, in the world."""
    compression: float
    """The share of its length that lies beyond the hit: 0 for a miss."""
    barrier: bool
    """It hit a barrier."""


def _level_tarmac(at: Vector, start: Vector, direction: Vector, length: float) -> RayHit | None:
    if start[2] > -direction[2] * length:
        return None
    t = start[2] / -direction[2] if start[2] > 0 else 0.0
    point = (start[0] + t * direction[0], start[1] + t * direction[1], 0.0)
    return RayHit(distance=t, point=point, surface="tarmac", grip=1.17)


@dataclass(kw_only=True)
class Hull:
    """A hover craft's body state and ray probe. Outside a race it hangs over level tarmac at height 0."""

    x: float = 0.0
    """m east."""
    y: float = 0.0
    """m north."""
    z: float = 0.8
    """m up."""
    heading: float = 0.0
    """rad, anticlockwise from east."""
    pitch: float = 0.0
    """rad, nose up."""
    roll: float = 0.0
    """rad, left side up."""
    side_speed: float = 0.0
    """m/s to the left of the heading. `Signals.speed` is along it."""
    climb: float = 0.0
    """m/s up."""
    pitch_rate: float = 0.0
    """rad/s."""
    roll_rate: float = 0.0
    """rad/s."""
    _cast: Callable[[Vector, Vector, Vector, float], RayHit | None] = _level_tarmac
    _angles: Vector = (0.0, 0.0, 0.0)
    _axes: tuple[Vector, Vector, Vector] = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))

    def to_world(self, vector: Vector) -> Vector:
        """Rotate `vector` from the hull's axes into the world's."""
        angles = (self.heading, self.pitch, self.roll)
        if angles != self._angles:
            # A part holds a read-only view, which shares this dictionary.
            vars(self).update(_angles=angles, _axes=_axes(*angles))
        (x, y, z), ((fx, fy, fz), (sx, sy, sz), (ux, uy, uz)) = vector, self._axes
        return x * fx + y * sx + z * ux, x * fy + y * sy + z * uy, x * fz + y * sz + z * uz

    def ray(self, at: Vector, length: float, direction: Vector | None = None) -> RayHit | None:
        """Cast a ray from `at` on the hull, and return its hit, or None if there is none within `length` m.

        `direction` is a unit vector on the hull. By default the ray points straight down in the world.
        """
        x, y, z = self.to_world(at)
        along = (0.0, 0.0, -1.0) if direction is None else self.to_world(direction)
        return self._cast(at, (self.x + x, self.y + y, self.z + z), along, length)


def _axes(heading: float, pitch: float, roll: float) -> tuple[Vector, Vector, Vector]:
    ch, sh, cp, sp, cr, sr = cos(heading), sin(heading), cos(pitch), sin(pitch), cos(roll), sin(roll)
    forward = (ch * cp, sh * cp, sp)
    left = (-sh * cr - ch * sp * sr, ch * cr - sh * sp * sr, cp * sr)
    up = (sh * sr - ch * sp * cr, -ch * sr - sh * sp * cr, cp * cr)
    return forward, left, up
