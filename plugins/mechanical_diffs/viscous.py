"""A viscous coupling, which transfers torque in proportion to its outputs' speed difference.

The `lock` that it reports is that torque as a share of the maximum torque.
"""

from racer.api import DiffCommand, Differential, Signals


class Viscous(Differential):
    def update(self, signals: Signals, dt: float) -> DiffCommand:
        p = self.params
        shear = abs(signals.speed_difference)
        self.publish(shear=shear)
        lock = min(1.0, p.damping_nm_s * shear / p.max_torque_nm)
        return DiffCommand(lock=lock, capacity_nm=p.max_torque_nm, damping_nm_s=p.damping_nm_s, split=p.split)
