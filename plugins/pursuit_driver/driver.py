"""A driver that steers at a point ahead on the road's centre line, and brakes in time for bends."""

from math import atan2, hypot, sin, sqrt

from racer.api import Controls, Frame, RaceDriver, RoadView, clamp

GRAVITY = 9.81
SIGHT_M = range(0, 150, 5)
"""The distances ahead at which the driver checks the road's curvature, in metres."""


class PursuitDriver(RaceDriver):
    """A driver that steers along an arc to a point ahead on the road's centre line (pure pursuit).

    The arc's curvature is 2 sin(bearing) / distance, for the bearing and distance of that point.

    The target speed is the lowest v that any bend ahead allows. For a bend at distance s, v² = grip /
    curvature + 2 * braking * s, where grip and braking are accelerations.
    """

    def update(self, frame: Frame, road: RoadView, dt: float) -> Controls:
        p = self.params
        speed = frame["ground_speed"]
        aim = road.ahead(p.aim_m + p.aim_s * speed)
        east, north = aim.x - frame["x"], aim.y - frame["y"]
        bearing = atan2(north, east) - frame["heading"] - frame["slip_angle"]
        curvature = 2 * sin(bearing) / max(1.0, hypot(east, north))

        target = p.top_speed_kmh / 3.6
        for metres in SIGHT_M:
            point = road.ahead(metres)
            cornering = p.cornering * point.grip_g * GRAVITY / max(abs(point.curvature), 1e-4)
            target = min(target, sqrt(cornering + 2 * p.braking * point.grip_g * GRAVITY * metres))

        self.publish(target_kmh=3.6 * target)
        self.mode = "braking" if speed > target else "driving"
        ease_in_slide = clamp(1.5 - abs(frame["slip_angle"]) / 0.3, low=0.2)
        return Controls(
            steer=road.steer_for(curvature),
            throttle=clamp((target - speed) / 2) * ease_in_slide,
            brake=clamp((speed - target) / 4),
            rescue=bool(frame["stuck"] or frame["wrong_way"]),
        )
