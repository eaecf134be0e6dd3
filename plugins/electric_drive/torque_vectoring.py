"""A controller for four motors. It publishes a pedal for each, which the motor follows.

    pedal = drive * axle's share ± turn        turn rises with the steering, and falls as a slide deepens

A wheel that spins faster than the others is eased, which is what a locking differential would do.
"""

from racer.api import WHEELS, Controller, ControllerCommand, Signals, clamp

FULL_TURN_SPEED = 8.0
"""m/s from which it vectors fully."""
SPIN_BAND = 6.0
"""m/s over the four wheels' mean at which a wheel has lost all its drive, at full `lock`."""


class TorqueVectoring(Controller):
    def update(self, signals: Signals, dt: float) -> ControllerCommand:
        p, way = self.params, -1 if signals.reverse else 1
        drive = way * signals.throttle * (1 - signals.clutch)
        rear_free = 1 - signals.handbrake
        shares = (min(1.0, 2 * p.front_share), min(1.0, 2 - 2 * p.front_share) * rear_free)

        turn = p.turn_in * signals.steer + p.slide_damping * signals.slip_angle
        turn *= clamp(signals.speed / FULL_TURN_SPEED) * rear_free
        mean = sum(wheel.speed for wheel in signals.wheels) / 4

        pedals = {"turn": turn}
        for index, wheel in enumerate(signals.wheels):
            lock = p.lock * abs(drive) * (wheel.speed - mean) / SPIN_BAND * rear_free
            pedal = drive * shares[index // 2] + (turn if index % 2 else -turn) - lock
            pedals[WHEELS[index]] = clamp(pedal, -1.0, 1.0)
        self.publish(**pedals)
        return ControllerCommand()
