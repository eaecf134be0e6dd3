"""A throttle map that looks up the demand on the engine in a table, by pedal position and rpm."""

from racer.api import Signals, ThrottleCommand, ThrottleMap


class PedalTable(ThrottleMap):
    def update(self, signals: Signals, dt: float) -> ThrottleCommand:
        return ThrottleCommand(demand=self.params.demand(signals.throttle, signals.rpm))
