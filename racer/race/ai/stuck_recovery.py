"""Frees a stuck AI car: the driver reverses and tries again, and asks for a rescue only if that fails."""

from math import copysign, hypot, inf
from typing import Final

from racer.api import Controls
from racer.race.competitor import Competitor
from racer.vehicle.state_saving import Stateful

STALLED_SPEED: Final = 0.8
STALLED_S: Final = 0.9
BACK_OFF_S: Final = 1.3
MAX_BACK_OFF_S: Final = 3.5
FACING_AWAY: Final = 1.9
"""A driver reverses to turn round if its car points more than this many radians from its aim point."""
FACING_ON: Final = 0.9
"""A reversing driver stops reversing once its car points within this many radians of its aim point."""
HEADWAY_M: Final = 8.0
GIVE_UP_S: Final = 14.0
"""The driver asks for a rescue after this many seconds without gaining `HEADWAY_M` metres of route."""


class StuckRecovery(Stateful):
    """Detects that an AI car has stopped or faces the wrong way, and gives the controls to recover."""

    STATE = ("_stalled_s", "_no_headway_s", "_backing_s", "_rested_s", "_mark", "_rescues")

    def __init__(self) -> None:
        self._stalled_s = 0.0
        self._no_headway_s = 0.0
        self._backing_s: float | None = None
        self._rested_s = inf
        self._mark = -inf
        self._rescues = 0

    def escape(self, competitor: Competitor, bearing: float, dt: float) -> Controls | None:
        """Return the controls that free a stuck car, or None if the car is not stuck.

        `bearing` is the angle from the car's nose to its aim point, in radians, positive to the left.
        """
        vehicle = competitor.vehicle
        self._no_headway_s += dt
        if competitor.distance > self._mark + HEADWAY_M or competitor.rescues != self._rescues:
            self._mark = competitor.distance
            self._no_headway_s = 0.0
            self._rescues = competitor.rescues
        if self._no_headway_s > GIVE_UP_S and competitor.finish_time is None:
            self._stalled_s = 0.0
            self._backing_s = None
            return Controls(rescue=True)

        speed = hypot(vehicle.vx, vehicle.vy)
        self._stalled_s = self._stalled_s + dt if speed < STALLED_SPEED else 0.0
        stalled = self._stalled_s > STALLED_S
        if self._backing_s is None:
            self._rested_s += dt
            turned = abs(bearing) > FACING_AWAY
            if turned and speed > 4.0:
                return Controls(brake=1.0)
            if not (stalled or (turned and self._rested_s > 2 * BACK_OFF_S)):
                return None
            self._backing_s = 0.0
            self._stalled_s = 0.0
        elif (
            stalled
            or self._backing_s > MAX_BACK_OFF_S
            or (self._backing_s > BACK_OFF_S and abs(bearing) < FACING_ON)
        ):
            self._backing_s = None
            self._stalled_s = 0.0
            self._rested_s = 0.0
            return None
        self._backing_s += dt
        steer = -copysign(min(1.0, 3 * abs(bearing)), bearing)
        throttle = 0.5 if vehicle.speed > -4.0 else 0.0
        return Controls(throttle=throttle, steer=steer, reverse=True)
