"""A hover craft on one cushion, whose attitude follows a cross of four rays. Five rays in all."""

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

    def update(self, signals: Signals, dt: float) -> ChassisCommand:
        hull, p = signals.hull, self.params
        ground = hull.ray(CENTER, GROUND_REACH * p.ray_length_m)
        ground = None if ground is None or ground.barrier else ground
        command = self.drive(signals, ground)
        compression = max(0.0, 1 - ground.distance / p.ray_length_m) if ground else 0.0
        command.forces = [Force(CENTER, (0.0, 0.0, self.lift(compression, self.before, dt)))]
        self.before = compression

        hits = [hull.ray(at, CROSS_RAY_M) for at in self.cross]
        pitch = roll = 0.0
        if ground:
            front, rear, left, right = (hit.point if hit and not hit.barrier else None for hit in hits)
            pitch, roll = attitude(hull, span(front, rear, ground.point), span(left, right, ground.point))
        self.publish(ground_pitch=degrees(pitch), ground_roll=degrees(roll))
        command.attitude, command.attitude_rate = (pitch, roll), p.attitude_rate
        return command


def span(end: Vector | None, start: Vector | None, middle: Vector) -> Vector | None:
    """From one hit to its opposite, or to or from the middle if one of them is missing."""
    if end is None and start is None:
        return None
    (x1, y1, z1), (x0, y0, z0) = end or middle, start or middle
    return x1 - x0, y1 - y0, z1 - z0


def attitude(hull: Hull, ahead: Vector | None, left: Vector | None) -> tuple[float, float]:
    """The pitch and roll that lie in the plane of two lines on the ground, at the hull's own heading."""
    c, s = cos(hull.heading), sin(hull.heading)
    (ax, ay, az), (lx, ly, lz) = ahead or (c, s, 0.0), left or (-s, c, 0.0)
    east, north, up = ay * lz - az * ly, az * lx - ax * lz, ax * ly - ay * lx
    if abs(up) < 1e-6:
        return 0.0, 0.0
    east, north = east / up, north / up
    return atan2(-(east * c + north * s), 1.0), asin((east * s - north * c) / hypot(east, north, 1.0))
