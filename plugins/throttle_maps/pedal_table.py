"""A drive-by-wire map: any demand for any pedal position and engine speed."""

from racer.api import Signals, ThrottleCommand, ThrottleMap


class PedalTable(ThrottleMap):
    def update(self, signals: Signals, dt: float) -> ThrottleCommand:
        return ThrottleCommand(demand=self.params.demand(signals.throttle, signals.rpm))
