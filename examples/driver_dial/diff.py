"""A centre differential whose lock the driver sets.

`dial = true` in the manifest is all that it takes: the driver's keys change `self.params.lock`.
"""

from racer.api import DiffCommand, Differential, Signals


class DriverDial(Differential):
    def update(self, signals: Signals, dt: float) -> DiffCommand:
        p = self.params
        if signals.handbrake > 0.5:
            self.mode = "released"
            return DiffCommand(lock=0.0, capacity_nm=0.0, split=p.split, disconnect=True)
        self.mode = "manual"
        # A little clutch torque already does most of the work, so the cube spreads it over the dial.
        return DiffCommand(lock=p.lock, capacity_nm=p.lock**3 * p.max_torque_nm, split=p.split)
