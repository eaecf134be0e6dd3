"""A driver who throws the car about, as a player on keys does with Arcade assists."""

from math import atan2, remainder, tau
from random import Random

from racer.api import Controls, approach, clamp
from racer.race.ai.lane_profiles import SpeedProfile
from racer.race.ai.speed_profile import plan_speeds
from racer.race.ai.stuck_recovery import StuckRecovery
from racer.race.assists import Assists
from racer.race.competitor import Competitor
from racer.race.driver_interface import Driver
from racer.race.race import Race
from racer.vehicle.constants import DT

THINK_TICKS = 4
PACE, PACE_SPREAD = 0.9, 0.015
LOOK_M, LOOK_S = 7.0, 0.55
LINE_SHARE = 0.5
"""It keeps this much of the racing line, and leaves the rest of the road for its slides."""
STEERING_GAIN = 7.0
YAW_FORESIGHT_S = 0.12
FLICK_RADIUS_M, FLICK_ERROR, FLICK_SLIP = 45.0, 0.16, 0.3
"""It pulls the handbrake into a corner this tight, if its aim is this far round and it is not yet sliding."""
STEER_RATE, PEDAL_RATE = 6.0, 7.0
"""Travel in a second, about as the keys ramp."""
FLICK_AHEAD_M, FLICK_MIN_SPEED, FLICK_MAX_SPEED = 6.0, 9.0, 24.0
PACE_AHEAD_S = (0.05, 0.3)
"""It goes by the lower of the planned speeds this far ahead."""
LIFT_OVER, BRAKE_OVER = 0.3, 1.5
"""m/s over that speed at which it lifts, and at which it brakes."""


class SlidingDriver(Driver):
    """A driver that flicks into corners on the handbrake, and holds the slide with its foot down."""

    def __init__(self, seed: int) -> None:
        self._share = PACE * (1 + Random(seed).uniform(-PACE_SPREAD, PACE_SPREAD))
        self._assists, self._recovery = Assists("arcade"), StuckRecovery()
        self._pace: SpeedProfile | None = None
        self._wanted = self._now = Controls()

    def drive(self, competitor: Competitor, race: Race) -> Controls:
        """Think at 30 Hz, and move the controls toward that at each tick."""
        if race.ticks % THINK_TICKS == 0:
            self._wanted = self._decide(competitor, race)
        now, wanted = self._now, self._wanted
        self._now = Controls(
            throttle=approach(now.throttle, wanted.throttle, PEDAL_RATE * DT),
            brake=approach(now.brake, wanted.brake, PEDAL_RATE * DT),
            steer=approach(now.steer, wanted.steer, STEER_RATE * DT),
            handbrake=wanted.handbrake,
            reverse=wanted.reverse,
            rescue=wanted.rescue,
        )
        return self._assists.apply(self._now, competitor.vehicle)

    def _decide(self, competitor: Competitor, race: Race) -> Controls:
        car, progress = competitor.vehicle, competitor.progress
        if progress is None:
            return Controls(brake=1.0)
        road, here, speed = progress.route.road, progress.distance, abs(complex(car.vx, car.vy))
        pace = self._pace = self._pace or plan_speeds(race.level, road, car, self._share)
        look = here + LOOK_M + LOOK_S * speed
        x, y, _ = road.pose(look, LINE_SHARE * road.read(pace.offset, look))
        bearing = remainder(atan2(y - car.y, x - car.x) - car.heading, tau)
        if (escape := self._recovery.escape(competitor, bearing, THINK_TICKS * DT)) is not None:
            return escape
        error = bearing - car.slip_angle - YAW_FORESIGHT_S * car.yaw_rate
        spare = min(road.read(pace.speed, here + ahead * speed) for ahead in PACE_AHEAD_S) - speed
        bend = float(road.curvature[road.index_at(here + FLICK_AHEAD_M)])
        flick = abs(bend) * FLICK_RADIUS_M > 1 and error * bend > FLICK_ERROR * abs(bend)
        flick = flick and abs(car.slip_angle) < FLICK_SLIP and FLICK_MIN_SPEED < speed < FLICK_MAX_SPEED
        return Controls(
            throttle=float(spare > -LIFT_OVER),
            brake=float(spare < -BRAKE_OVER and not flick),
            steer=clamp(STEERING_GAIN * error, -1.0, 1.0),
            handbrake=float(flick),
        )
