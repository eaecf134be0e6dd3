"""A solid shaft in place of a differential."""

from racer.api import LOCKED_NM, DiffCommand, Differential, Signals


class Spool(Differential):
    def update(self, signals: Signals, dt: float) -> DiffCommand:
        return DiffCommand(lock=1.0, capacity_nm=LOCKED_NM)
