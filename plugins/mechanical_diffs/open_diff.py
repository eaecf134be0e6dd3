"""An open differential, which splits the torque and lets its two outputs turn at any speeds."""

from racer.api import DiffCommand, Differential, Signals


class Open(Differential):
    def update(self, signals: Signals, dt: float) -> DiffCommand:
        return DiffCommand(lock=0.0, capacity_nm=0.0, split=self.params.split)
