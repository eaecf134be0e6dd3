"""A torque-sensing (Torsen) differential, which locks in proportion to its input torque.

With input torque T and locking torque J, the outputs get T/2 + J and T/2 - J. For the ratio of those two to
equal the bias ratio B, J = T/2 * (B - 1) / (B + 1).
"""

from racer.api import DiffCommand, Differential, Signals


class Torsen(Differential):
    def update(self, signals: Signals, dt: float) -> DiffCommand:
        torque = signals.input_torque
        bias = self.params.bias_ratio if torque >= 0 else self.params.coast_bias_ratio
        self.mode = f"{'power' if torque >= 0 else 'coast'}, {bias:.1f}:1"
        lock = (bias - 1) / (bias + 1)
        return DiffCommand(lock=lock, capacity_nm=lock * abs(torque) / 2)
