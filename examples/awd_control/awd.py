"""An all-wheel-drive controller, and two differentials that read its channels in the same tick."""

from racer.api import Controller, ControllerCommand, DiffCommand, Differential, Signals, clamp


class AwdControl(Controller):
    def update(self, signals: Signals, dt: float) -> ControllerCommand:
        p = self.params
        # Positive asks for more left turn. A slide in a left turn (negative slip angle) asks for less.
        turn = clamp(p.turn_in * signals.steer + p.slide_gain * signals.slip_angle, -1.0, 1.0)
        turning_in = abs(turn) if turn * signals.steer > 0 else 0.0
        lock = max(signals.throttle, signals.brake) * (1 - turning_in)
        if turning_in > 0.1:
            self.mode = "turning in"
        else:
            self.mode = "holding" if abs(turn) > 0.1 else ""
        self.publish(center_lock=lock, turn=turn * clamp(signals.speed / 8))
        return ControllerCommand()


class AwdCenter(Differential):
    def update(self, signals: Signals, dt: float) -> DiffCommand:
        if signals.handbrake > 0.5:
            return DiffCommand(lock=0.0, capacity_nm=0.0, disconnect=True)
        lock = signals.channels.get("awd_control.center_lock", 0.0)
        return DiffCommand(lock=lock, capacity_nm=lock * self.params.max_torque_nm)


class AwdRear(Differential):
    def update(self, signals: Signals, dt: float) -> DiffCommand:
        turn = signals.channels.get("awd_control.turn", 0.0)
        # To turn left, the clutch pulls the left wheel slower than the right.
        ratio = 1 - 0.3 * turn
        lock = abs(turn)
        return DiffCommand(lock=lock, capacity_nm=lock * self.params.max_torque_nm, speed_ratio=ratio)
