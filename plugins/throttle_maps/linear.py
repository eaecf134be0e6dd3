"""A throttle map that asks the engine for a share of its torque equal to the pedal position."""

from racer.api import Signals, ThrottleCommand, ThrottleMap


class Linear(ThrottleMap):
    def update(self, signals: Signals, dt: float) -> ThrottleCommand:
        return ThrottleCommand(demand=signals.throttle)
