"""Anti-lock brakes. Each wheel's brake is let go while it slips too much, and comes back when it grips.

    excess  = locking - slip        locking is 0 for a rolling wheel, and 1 for a stopped one
    release = integral of gain * excess, plus a share of that excess at once

While it releases it opens the clutch, since an engine's drag would keep the wheels slipping.
"""

from racer.api import Controller, ControllerCommand, Signals, clamp

PROMPT_S = 0.04
"""The excess acts at once as if it had lasted this long."""


class AntiLock(Controller):
    def reset(self) -> None:
        self.held = [0.0] * 4

    def update(self, signals: Signals, dt: float) -> ControllerCommand:
        p, way = self.params, 1 if signals.speed > 0 else -1
        moving = abs(signals.speed) * 3.6 > p.min_speed_kmh
        release = []
        for index, wheel in enumerate(signals.wheels):
            rate = p.gain_per_s * ((-way * wheel.slip if moving else -1.0) - p.slip)
            self.held[index] = clamp(self.held[index] + rate * dt)
            release.append(clamp(self.held[index] + rate * PROMPT_S))

        most = max(release) if signals.brake > 0 else 0.0
        self.mode = "releasing" if most else ""
        self.publish(release=most)
        return ControllerCommand(brake_release=release, clutch=1.0 if most and not signals.throttle else None)
