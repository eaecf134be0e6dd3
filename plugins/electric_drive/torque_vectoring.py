"""A controller for four motors. It publishes a pedal value for each motor to follow.

    pedal = drive * axle's share ± turn        turn rises with the steering, and falls as a slide deepens

A wheel that spins faster than the others gets less drive, as with a locking differential.
"""

from racer.api import WHEELS, Controller, ControllerCommand, Signals, clamp

FULL_TURN_SPEED = 8.0
"""Speed above which torque vectoring has its full effect, in m/s."""
SPIN_BAND = 6.0
"""How much faster than the mean of all four a wheel must spin to lose all its drive, in m/s.

This holds when the `lock` parameter is 1. A lower `lock` allows more spin.
"""


class TorqueVectoring(Controller):
    def update(self, signals: Signals, dt: float) -> ControllerCommand:
        p = self.params
        direction = -1 if signals.reverse else 1
        drive = direction * signals.throttle * (1 - signals.clutch)
        handbrake_off = 1 - signals.handbrake
        front_share = min(1.0, 2 * p.front_share)
        rear_share = min(1.0, 2 - 2 * p.front_share) * handbrake_off

        turn = p.turn_in * signals.steer + p.slide_damping * signals.slip_angle
        turn *= clamp(signals.speed / FULL_TURN_SPEED) * handbrake_off
        mean = sum(wheel.speed for wheel in signals.wheels) / 4

        pedals = {"turn": turn}
        for name, wheel in zip(WHEELS, signals.wheels, strict=True):
            share = front_share if name in ("fl", "fr") else rear_share
            wheel_turn = turn if name in ("fr", "rr") else -turn
            lock = p.lock * abs(drive) * (wheel.speed - mean) / SPIN_BAND * handbrake_off
            pedals[name] = clamp(drive * share + wheel_turn - lock, -1.0, 1.0)
        self.publish(**pedals)
        return ControllerCommand()
