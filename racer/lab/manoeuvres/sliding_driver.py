"""A test driver that slides the car through corners, like a keyboard player with Arcade assists."""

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
"""Number of ticks between the driver's decisions."""
PACE = 0.9
"""Fraction of the car's cornering and braking limits that the driver uses to plan its speeds."""
PACE_SPREAD = 0.015
"""Maximum fraction by which the seed changes `PACE`."""
LOOK_M = 7.0
"""Distance from the car to the point that the driver steers for, when at rest, in metres."""
LOOK_S = 0.55
"""The driver aims further ahead than `LOOK_M` by the distance covered in this many seconds."""
LINE_SHARE = 0.5
"""Where the driver aims across the road, from 0 on the centre line to 1 on the racing line.

Staying nearer the centre leaves room for slides.
"""
STEERING_GAIN = 7.0
YAW_FORESIGHT_S = 0.12
STEER_RATE = 6.0
"""Maximum change in the steering input per second. It is about as fast as steering with a key."""
PEDAL_RATE = 7.0
"""Maximum change in a pedal's position per second. It is about as fast as a pedal on a key."""
FLICK_RADIUS_M = 45.0
"""Maximum radius of a corner for which the driver pulls the handbrake, in metres."""
FLICK_ERROR = 0.16
"""The driver pulls the handbrake only if it needs to turn this many radians more into a corner.

The angle is measured from the car's predicted direction of travel to the point that the driver steers for.
"""
FLICK_SLIP = 0.3
"""The driver pulls the handbrake only while the car's slip angle is below this, in radians."""
FLICK_AHEAD_M = 6.0
"""How far ahead the driver checks whether a corner is tight enough for the handbrake, in metres."""
FLICK_MIN_SPEED = 9.0
FLICK_MAX_SPEED = 24.0
PACE_AHEAD_S = (0.05, 0.3)
"""The driver looks up its planned speed at these two times ahead, in seconds, and aims for the lower."""
LIFT_OVER = 0.3
"""The driver releases the throttle when the car exceeds its target speed by this many m/s."""
BRAKE_OVER = 1.5
"""The driver brakes when the car exceeds its target speed by this many m/s."""


class SlidingDriver(Driver):
    """A driver that flicks the car into corners with the handbrake, and slides through on the throttle."""

    def __init__(self, seed: int) -> None:
        self._share = PACE * (1 + Random(seed).uniform(-PACE_SPREAD, PACE_SPREAD))
        self._assists = Assists("arcade")
        self._recovery = StuckRecovery()
        self._pace: SpeedProfile | None = None
        self._wanted = Controls()
        self._now = Controls()

    def drive(self, competitor: Competitor, race: Race) -> Controls:
        """Return this tick's controls, which move gradually towards a decision that is made at 30 Hz."""
        if race.ticks % THINK_TICKS == 0:
            self._wanted = self._decide(competitor, race)
        now = self._now
        wanted = self._wanted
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
        car = competitor.vehicle
        progress = competitor.progress
        if progress is None:
            return Controls(brake=1.0)
        road = progress.route.road
        here = progress.distance
        speed = abs(complex(car.vx, car.vy))
        if self._pace is None:
            self._pace = plan_speeds(race.level, road, car, self._share)
        pace = self._pace
        look = here + LOOK_M + LOOK_S * speed
        x, y, _ = road.pose(look, LINE_SHARE * road.read(pace.offset, look))
        bearing = remainder(atan2(y - car.y, x - car.x) - car.heading, tau)
        escape = self._recovery.escape(competitor, bearing, THINK_TICKS * DT)
        if escape is not None:
            return escape
        error = bearing - car.slip_angle - YAW_FORESIGHT_S * car.yaw_rate
        spare = min(road.read(pace.speed, here + ahead * speed) for ahead in PACE_AHEAD_S) - speed
        bend = float(road.curvature[road.index_at(here + FLICK_AHEAD_M)])
        needs_flick = abs(bend) * FLICK_RADIUS_M > 1 and error * bend > FLICK_ERROR * abs(bend)
        can_flick = abs(car.slip_angle) < FLICK_SLIP and FLICK_MIN_SPEED < speed < FLICK_MAX_SPEED
        flick = needs_flick and can_flick
        return Controls(
            throttle=1.0 if spare > -LIFT_OVER else 0.0,
            brake=1.0 if spare < -BRAKE_OVER and not flick else 0.0,
            steer=clamp(STEERING_GAIN * error, -1.0, 1.0),
            handbrake=1.0 if flick else 0.0,
        )
