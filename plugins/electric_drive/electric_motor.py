"""An electric motor, with a fixed gear. It has full torque from rest, and full power from its base speed:

    torque = pedal * min(torque_nm, power / speed) - braking * min(regen_nm, regen / speed)

Figures are at the wheels, so the same ones suit a wheel, an axle or the propshaft.
"""

from racer.api import Motor, MotorCommand, Signals, clamp

FADE_RAD_S = 15.0
"""Drive fades over this much wheel speed before the top speed, and charging before rest."""


class ElectricMotor(Motor):
    def update(self, signals: Signals, dt: float) -> MotorCommand:
        p = self.params
        ratio = self.car.final_drive if self.position == "motor" else 1.0
        spin = signals.shaft_speed / ratio
        pace, way = max(abs(spin), 1.0), -1 if signals.reverse else 1

        pedal = way * signals.demand * (1 - signals.clutch)
        if p.follows:
            pedal = clamp(signals.channels.get(p.follows, pedal), -1.0, 1.0)
        drive = pedal * min(p.torque_nm, 1000 * p.power_kw / pace)
        if drive * spin > 0:
            drive *= clamp((p.top_speed_kmh / 3.6 / self.car.wheel_radius_m - pace) / FADE_RAD_S)

        braking = max(signals.brake, p.coast_regen * clamp(1 - 10 * signals.throttle))
        regen = braking * min(p.regen_nm, 1000 * p.regen_kw / pace) * clamp(spin / FADE_RAD_S, -1.0, 1.0)

        self.mode = "charging" if (drive - regen) * spin < 0 else "driving" if drive else ""
        return MotorCommand(torque_nm=(drive - regen) / ratio, efficiency=p.efficiency)
