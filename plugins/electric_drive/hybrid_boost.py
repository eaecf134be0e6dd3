"""A rally hybrid's electric motor, which adds torque when the throttle is wide open.

Boosting spends a limited allowance of energy, and braking earns the allowance back.
"""

from racer.api import Motor, MotorCommand, Signals, clamp

FADE_RAD_S = 30.0
"""Shaft speed below which regenerative braking fades out, in rad/s."""


class HybridBoost(Motor):
    def reset(self) -> None:
        self.allowance_kj = self.params.allowance_kj

    def on_rescue(self) -> None:
        """Keep the remaining boost energy unchanged, so that a rescue does not refill it."""

    def update(self, signals: Signals, dt: float) -> MotorCommand:
        p = self.params
        speed = signals.shaft_speed
        abs_speed = max(abs(speed), 1.0)
        torque = 0.0
        self.mode = "ready" if self.allowance_kj > 0 and signals.charge > 0 else "spent"

        if signals.brake > 0:
            self.mode = "charging"
            fade = clamp(speed / FADE_RAD_S, -1, 1)
            torque = -signals.brake * min(p.torque_nm, 1000 * p.regen_kw / abs_speed) * fade
        elif self.mode == "ready" and signals.gear > 0 and signals.throttle > p.from_throttle:
            self.mode = "boost"
            pedal = (signals.throttle - p.from_throttle) / (1 - p.from_throttle) * (1 - signals.clutch)
            torque = pedal * min(p.torque_nm, 1000 * p.power_kw / abs_speed)

        work_kj = torque * speed * dt / 1000
        self.allowance_kj -= work_kj if work_kj > 0 else p.earns * work_kj
        self.allowance_kj = clamp(self.allowance_kj, 0.0, p.allowance_kj)
        self.publish(boost_left=self.allowance_kj / p.allowance_kj)
        return MotorCommand(torque_nm=torque, efficiency=p.efficiency)
