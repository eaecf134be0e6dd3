"""A hover craft chassis that is lifted by one central air cushion, and tilts to match the ground.

It casts five rays to find the ground: one for the cushion, and four in a cross (front, rear, left and right)
that give the slope.
"""

from math import asin, atan2, cos, degrees, hypot, sin

from racer.api import ChassisCommand, Force, Hull, Signals, Vector

from .drive import GROUND_REACH, HoverDrive

CROSS_RAY_M = 6.0
CENTER = (0.0, 0.0, 0.0)


class HoverCross(HoverDrive):
    def reset(self) -> None:
        x, y = 0.55 * self.car.length_m, 0.65 * self.car.width_m
        self.cross = [(x, 0.0, 0.0), (-x, 0.0, 0.0), (0.0, y, 0.0), (0.0, -y, 0.0)]
        self.before: float | None = None
        """How far the air cushion was compressed in the previous tick, 0..1, or None at first."""

    def update(self, signals: Signals, dt: float) -> ChassisCommand:
        p = self.params
        hull = signals.hull
        ground = hull.ray(CENTER, GROUND_REACH * p.ray_length_m)
        if ground and ground.barrier:
            ground = None
        command = self.drive(signals, ground)
        compression = max(0.0, 1 - ground.distance / p.ray_length_m) if ground else 0.0
        command.forces = [Force(CENTER, (0.0, 0.0, self.lift(compression, self.before, dt)))]
        self.before = compression

        hits = [hull.ray(at, CROSS_RAY_M) for at in self.cross]
        pitch, roll = 0.0, 0.0
        if ground:
            front, rear, left, right = (hit.point if hit and not hit.barrier else None for hit in hits)
            pitch, roll = attitude(hull, span(front, rear, ground.point), span(left, right, ground.point))
        self.publish(ground_pitch=degrees(pitch), ground_roll=degrees(roll))
        command.attitude = (pitch, roll)
        command.attitude_rate = p.attitude_rate
        return command


def span(end: Vector | None, start: Vector | None, middle: Vector) -> Vector | None:
    """Return the vector from the point `start` to the point `end`, or None if both are None.

    If only one of the two is None, the point `middle` is used in its place.
    """
    if end is None and start is None:
        return None
    x1, y1, z1 = end or middle
    x0, y0, z0 = start or middle
    return x1 - x0, y1 - y0, z1 - z0


def attitude(hull: Hull, ahead: Vector | None, left: Vector | None) -> tuple[float, float]:
    """Return the pitch and roll, in radians, that make the hull parallel to the ground.

    `ahead` and `left` are world vectors that lie along the ground. One that is None is taken to be level. The
    hull keeps its heading.
    """
    c, s = cos(hull.heading), sin(hull.heading)
    ax, ay, az = ahead or (c, s, 0.0)
    lx, ly, lz = left or (-s, c, 0.0)
    # The cross product of the two vectors is the ground's normal.
    east = ay * lz - az * ly
    north = az * lx - ax * lz
    up = ax * ly - ay * lx
    if abs(up) < 1e-6:
        return 0.0, 0.0
    east, north = east / up, north / up
    pitch = atan2(-(east * c + north * s), 1.0)
    roll = asin((east * s - north * c) / hypot(east, north, 1.0))
    return pitch, roll
