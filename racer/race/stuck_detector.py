"""Detection of a car whose driver is trying to move and getting nowhere."""

from math import hypot
from typing import Final

from racer.vehicle.state_saving import Stateful
from racer.vehicle.vehicle import Vehicle

STUCK_AFTER_S: Final = 2.0
"""A car counts as stuck after its driver has tried to move for this many seconds without progress."""
PARKED_AFTER_S: Final = 3.0
"""Seconds off the throttle after which a driver no longer counts as trying to move.

A shorter pause does not reset the stuck detector, which leaves the player time to read the notice that the
car is stuck.
"""
MIN_THROTTLE: Final = 0.25
HELD: Final = 0.5
"""Brake, handbrake or clutch input (0 to 1) above which the driver is holding the car still.

Throttle then counts as revving the engine, not as trying to move.
"""
CRAWL_SPEED: Final = 1.0
"""Speed below which a car is not making progress, as when it grinds along a wall, in m/s."""
FREE_SPEED: Final = 4.0
"""Speed above which movement in any direction counts as progress, as after a spin, in m/s."""
ROCKING_M: Final = 2.5
"""Distance that a car must get from where its driver began trying to move, in metres.

Smaller movements, such as rocking back and forth, do not count as progress.
"""
SPIN_RATE: Final = 0.4
"""Yaw rate above which a car counts as turning on the spot, in rad/s."""
SPIN_ANGLE: Final = 1.0
"""Turning on the spot through this many radians counts as progress, so a car doing doughnuts is not stuck."""


class StuckDetector(Stateful):
    """Sets `stuck` when a driver has tried to move for some time without progress. Any progress clears it."""

    STATE = ("stuck", "_trying_s", "_idle_s", "_origin")

    def __init__(self) -> None:
        self._origin = (0.0, 0.0, 0.0)
        """The car's (x, y, heading) when the current attempt to move began."""
        self.reset()

    def reset(self) -> None:
        """Clear `stuck` and the timers, which ends the current attempt to move."""
        self.stuck = False
        self._trying_s = 0.0
        self._idle_s = 0.0

    def update(self, vehicle: Vehicle, seconds: float) -> None:
        """Update `stuck` from the vehicle's controls and motion.

        `seconds` is the time since the last call.
        """
        controls = vehicle.controls
        if not self._trying_s:
            self._origin = (vehicle.x, vehicle.y, vehicle.heading)
        held = controls.brake > HELD or controls.handbrake > HELD or controls.clutch > HELD
        if controls.throttle >= MIN_THROTTLE and not held:
            self._trying_s += seconds
            self._idle_s = 0.0
        else:
            self._idle_s += seconds

        x, y, heading = self._origin
        speed = hypot(vehicle.vx, vehicle.vy)
        direction = -1.0 if controls.reverse or vehicle.signals.gear < 0 else 1.0
        # Sliding back down a climb is movement, but not the movement that was asked for.
        sliding_back = direction * vehicle.speed < -CRAWL_SPEED / 2
        moving = speed > (FREE_SPEED if sliding_back else CRAWL_SPEED)
        spinning = abs(vehicle.yaw_rate) > SPIN_RATE
        if (
            (moving and hypot(vehicle.x - x, vehicle.y - y) > ROCKING_M)
            or (spinning and abs(vehicle.heading - heading) > SPIN_ANGLE)
            or self._idle_s > PARKED_AFTER_S
        ):
            self.reset()
        elif self._trying_s > STUCK_AFTER_S and not (moving or spinning):
            # A car that is slow to gather speed, as on ice, is moving by now.
            self.stuck = True
