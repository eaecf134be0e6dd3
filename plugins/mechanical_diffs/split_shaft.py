"""A solid shaft between the axles in place of a centre differential, as on Rally2 cars.

Pulling the handbrake disconnects the rear axle, so that the rear wheels can lock on their own.
"""

from racer.api import LOCKED_NM, DiffCommand, Differential, Signals


class SplitShaft(Differential):
    def update(self, signals: Signals, dt: float) -> DiffCommand:
        if signals.handbrake > self.params.handbrake_release:
            self.mode = "released"
            return DiffCommand(lock=0.0, capacity_nm=0.0, disconnect=True)
        self.mode = "locked"
        return DiffCommand(lock=1.0, capacity_nm=LOCKED_NM)
