"""Anti-lock brakes. Each wheel's brake is let go while it slips too much, and comes back when it grips:

release' = gain * (locking - slip)        locking is 0 for a rolling wheel, and 1 for a stopped one
"""

from racer.api import Controller, ControllerCommand, Signals, clamp


class AntiLock(Controller):
    def reset(self) -> None:
        self.release = [0.0] * 4

    def update(self, signals: Signals, dt: float) -> ControllerCommand:
        p, way = self.params, 1 if signals.speed > 0 else -1
        moving = abs(signals.speed) * 3.6 > p.min_speed_kmh
        for index, wheel in enumerate(signals.wheels):
            locking = -way * wheel.slip if moving else -1.0
            self.release[index] = clamp(self.release[index] + p.gain_per_s * (locking - p.slip) * dt)

        most = max(self.release) if signals.brake > 0 else 0.0
        self.mode = "releasing" if most else ""
        self.publish(release=most)
        return ControllerCommand(brake_release=tuple(self.release))
