"""A plate limited-slip differential. Its lock is the usual locking percentage of the ramp in use."""

from racer.api import DiffCommand, Differential, Signals, clamp


class ClutchLsd(Differential):
    def update(self, signals: Signals, dt: float) -> DiffCommand:
        p, torque = self.params, signals.input_torque
        self.mode, ramp = ("power", p.power_ramp) if torque >= 0.0 else ("coast", p.coast_ramp)
        split = p.split if self.position == "center" else 0.5
        lock = clamp(ramp / (split if split > 0.5 else 1.0 - split))
        return DiffCommand(lock=lock, capacity_nm=p.preload_nm + ramp * abs(torque), split=split)
