"""A scripted driver for challenges, which follows the road's centre line.

Its target speed, pedal limits and handbrake use are looked up by the distance that the car has travelled.
"""

from math import atan2, copysign, cos, hypot, sin

from racer.api import Controls, Frame, RaceDriver, RoadView, clamp

PEDAL_PER_M_S = 0.6
"""Throttle or brake (0..1) that the driver applies for each m/s away from the target speed."""
BRAKE_MARGIN = 1.0
"""The driver brakes once the car is this much over the target speed, in m/s."""
CRAWL_SPEED = 3.0
"""Speed in m/s below which the driver neither steers against a slide nor uses the handbrake."""
MAX_HANDBRAKE_SLIP = 0.7
"""Slip angle at which the driver releases the handbrake, in radians."""


class ScriptedTestDriver(RaceDriver):
    """A scripted driver that steers at a point ahead on the road's centre line (pure pursuit).

    The race's random seed moves the driver's path a little to one side, and makes the driver use the pedals a
    little earlier or later.
    """

    in_menus = False

    def reset(self) -> None:
        self.late_m = self.params.spread_m * self.random.uniform(-1, 1)
        self.left_m = 0.1 * self.params.spread_m * self.random.uniform(-1, 1)
        self.steer = 0.0

    def update(self, frame: Frame, road: RoadView, dt: float) -> Controls:
        p = self.params
        speed = frame["ground_speed"]
        mark = frame["distance"] - self.late_m
        aim = road.ahead(p.aim_m + p.aim_s * speed)
        east = aim.x - self.left_m * sin(aim.heading) - frame["x"]
        north = aim.y + self.left_m * cos(aim.heading) - frame["y"]
        bearing = atan2(north, east) - frame["heading"]
        if frame["speed"] > CRAWL_SPEED:
            bearing -= frame["slip_angle"]
        curvature = 2 * sin(bearing) / max(1.0, hypot(east, north))
        wanted = p.steer_gain * sin(bearing) if p.steer_gain else road.steer_for(curvature)
        handbrake = (
            p.handbrake(mark) > 0.5 and speed > CRAWL_SPEED and abs(frame["slip_angle"]) < MAX_HANDBRAKE_SLIP
        )
        if handbrake:
            wanted = copysign(1.0, bearing)
        self.steer += (clamp(wanted, -1.0, 1.0) - self.steer) * dt / max(dt, p.reaction_s)

        target_kmh = p.speed_kmh(mark)
        shortfall = target_kmh / 3.6 - speed
        margin = BRAKE_MARGIN if target_kmh > 0 else 0.0
        return Controls(
            steer=self.steer,
            throttle=min(p.throttle(mark), clamp(PEDAL_PER_M_S * shortfall)),
            brake=min(p.brake(mark), clamp(-PEDAL_PER_M_S * (shortfall + margin))),
            handbrake=float(handbrake),
        )
