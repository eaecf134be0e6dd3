"""Detection of a car whose driver is trying to move and getting nowhere."""

from math import hypot
from typing import Final

from racer.vehicle.state_saving import Stateful
from racer.vehicle.vehicle import Vehicle

STUCK_AFTER_S: Final = 2.0
PARKED_AFTER_S: Final = 3.0
"""A pause shorter than this is part of the same attempt, and leaves time to read the notice."""
MIN_THROTTLE: Final = 0.25
HELD: Final = 0.5
"""With the brake, handbrake or clutch further on than this, the driver is only revving."""
CRAWL_SPEED: Final = 1.0
"""m/s. Slower than this, as when grinding along a wall, is not progress."""
FREE_SPEED: Final = 4.0
"""m/s. Faster than this counts in any direction, as after a spin."""
ROCKING_M: Final = 2.5
"""Movement within this distance of where the attempt began is not progress."""
SPIN_RATE: Final = 0.4
SPIN_ANGLE: Final = 1.0
"""rad/s and rad. Turning this fast and this far is progress, so a doughnut is not stuck."""


class StuckDetector(Stateful):
    """A timer of one car's attempt to move, which any progress resets."""

    STATE = ("stuck", "_trying_s", "_idle_s", "_origin")

    def __init__(self) -> None:
        self._origin = (0.0, 0.0, 0.0)
        """The car's x, y and heading when the attempt began."""
        self.reset()

    def reset(self) -> None:
        """End the attempt."""
        self.stuck = False
        self._trying_s = self._idle_s = 0.0

    def update(self, vehicle: Vehicle, seconds: float) -> None:
        """Account for the `seconds` since the last call."""
        controls = vehicle.controls
        if not self._trying_s:
            self._origin = (vehicle.x, vehicle.y, vehicle.heading)
        held = controls.brake > HELD or controls.handbrake > HELD or controls.clutch > HELD
        if controls.throttle >= MIN_THROTTLE and not held:
            self._trying_s, self._idle_s = self._trying_s + seconds, 0.0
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
