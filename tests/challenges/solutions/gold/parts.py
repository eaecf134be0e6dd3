from racer.api import Controller, ControllerCommand, DiffCommand, Differential, clamp


class BrakeLsd(Controller):
    def update(self, signals, dt):
        left, right = signals.wheels[:2]
        lead = 300 * (left.speed - right.speed)
        cut = clamp((min(left.speed, right.speed) - signals.speed - 2) / 3)
        return ControllerCommand(brake_nm=(clamp(lead, 0, 1500), clamp(-lead, 0, 1500), 0, 0), torque_cut=cut)


class RearSteer(Controller):
    def update(self, signals, dt):
        slow = clamp((11 - signals.speed) / 4)
        angle = -0.25 * signals.steer * slow - 0.8 * signals.slip_angle * (1 - slow)
        return ControllerCommand(rear_steer=clamp(angle, -0.25, 0.25))


class RollingRatio(Differential):
    """Solid, but at the ratio at which the two wheels would roll round this turn."""

    def update(self, signals, dt):
        spread = clamp(self.car.track_m * signals.yaw_rate / (2 * max(signals.speed, 2)), -0.5, 0.5)
        return DiffCommand(lock=1.0, capacity_nm=3000, speed_ratio=(1 - spread) / (1 + spread))
