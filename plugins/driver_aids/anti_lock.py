"""Anti-lock brakes. Each wheel's brake is released while the wheel slips too much.

    excess  = locking - slip        locking is 0 for a rolling wheel, and 1 for a stopped one
    release = integral of gain * excess, plus a share of that excess at once

The clutch is opened during a release, since the engine's drag would keep the wheels slipping. It stays
closed while the car rolls backwards. The weight is then on the axle with the weaker brakes, which needs that
drag, and the braking that a centre differential passes to it.
"""

from racer.api import Controller, ControllerCommand, Signals, clamp

PROPORTIONAL_S = 0.04
"""Gain of the proportional term of the brake release, as a multiple of the integral gain.

It is in seconds: excess wheel slip at once releases as much brake as the integral term would after this long.
"""


class AntiLock(Controller):
    def reset(self) -> None:
        self.held = [0.0] * 4
        """The integral term of each wheel's brake release, 0..1, built up from excess wheel slip."""

    def update(self, signals: Signals, dt: float) -> ControllerCommand:
        p = self.params
        direction = 1 if signals.speed > 0 else -1
        moving = abs(signals.speed) * 3.6 > p.min_speed_kmh
        release = []
        for index, wheel in enumerate(signals.wheels):
            locking = -direction * wheel.slip if moving else -1.0
            rate = p.gain_per_s * (locking - p.slip)
            self.held[index] = clamp(self.held[index] + rate * dt)
            release.append(clamp(self.held[index] + rate * PROPORTIONAL_S))

        max_release = max(release) if signals.brake > 0 else 0.0
        self.mode = "releasing" if max_release else ""
        self.publish(release=max_release)
        clutch = 1.0 if max_release and not signals.throttle and direction > 0 else None
        return ControllerCommand(brake_release=release, clutch=clutch)
