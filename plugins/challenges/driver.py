"""A test driver, who follows the centre line and works the pedals by distance, whatever the car does."""

from math import atan2, copysign, cos, hypot, sin

from racer.api import Controls, Frame, RaceDriver, RoadView, clamp

PEDAL_PER_M_S = 0.6
BRAKE_MARGIN = 1.0
"""m/s over its target speed before it brakes."""
CRAWL = 3.0
"""m/s under which it takes no notice of a slide."""
MAX_FLICK = 0.7
"""rad of slide at which it lets go of the handbrake."""


class ScriptedTestDriver(RaceDriver):
    """Pure pursuit of the centre line. The seed moves its line and its marks a little."""

    in_menus = False

    def reset(self) -> None:
        self.late_m = self.params.spread_m * self.random.uniform(-1, 1)
        self.left_m = 0.1 * self.params.spread_m * self.random.uniform(-1, 1)
        self.steer = 0.0

    def update(self, frame: Frame, road: RoadView, dt: float) -> Controls:
        p, speed, mark = self.params, frame["ground_speed"], frame["distance"] - self.late_m
        aim = road.ahead(p.aim_m + p.aim_s * speed)
        east = aim.x - self.left_m * sin(aim.heading) - frame["x"]
        north = aim.y + self.left_m * cos(aim.heading) - frame["y"]
        bearing = atan2(north, east) - frame["heading"] - frame["slip_angle"] * (frame["speed"] > CRAWL)
        curvature = 2 * sin(bearing) / max(1.0, hypot(east, north))
        wanted = p.steer_gain * sin(bearing) if p.steer_gain else road.steer_for(curvature)
        handbrake = p.handbrake(mark) > 0.5 and speed > CRAWL and abs(frame["slip_angle"]) < MAX_FLICK
        if handbrake:
            wanted = copysign(1.0, bearing)
        self.steer += (clamp(wanted, -1.0, 1.0) - self.steer) * dt / max(dt, p.reaction_s)

        short = p.speed_kmh(mark) / 3.6 - speed
        return Controls(
            steer=self.steer,
            throttle=min(p.throttle(mark), clamp(PEDAL_PER_M_S * short)),
            brake=min(
                p.brake(mark), clamp(-PEDAL_PER_M_S * (short + BRAKE_MARGIN * (p.speed_kmh(mark) > 0)))
            ),
            handbrake=float(handbrake),
        )
