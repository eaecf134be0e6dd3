"""An electric motor, with a fixed gear. It has full torque from rest, and full power from its base speed:

    torque = pedal * min(torque_nm, power / speed) - braking * min(regen_nm, regen / speed)

Figures are at the wheels, so the same ones suit a wheel, an axle or the propshaft.
"""

from difflib import get_close_matches

from racer.api import Motor, MotorCommand, Signals, clamp

FADE_RAD_S = 15.0
"""Drive fades over this much wheel speed before the top speed, and charging before rest."""


class ElectricMotor(Motor):
    unheard = ""
    """The channel that it follows, once that has been found to be missing."""

    def update(self, signals: Signals, dt: float) -> MotorCommand:
        p = self.params
        ratio = self.car.final_drive if self.position == "motor" else 1.0
        spin = signals.shaft_speed / ratio
        pace, way = max(abs(spin), 1.0), -1 if signals.reverse else 1

        pedal = way * signals.demand * (1 - signals.clutch)
        if p.follows:
            pedal = self.followed(signals, pedal)
        drive = pedal * min(p.torque_nm, 1000 * p.power_kw / pace)
        if drive * spin > 0:
            drive *= clamp((p.top_speed_kmh / 3.6 / self.car.wheel_radius_m - pace) / FADE_RAD_S)

        braking = max(signals.brake, p.coast_regen * clamp(1 - 10 * signals.throttle))
        regen = braking * min(p.regen_nm, 1000 * p.regen_kw / pace) * clamp(spin / FADE_RAD_S, -1.0, 1.0)

        self.mode = "charging" if (drive - regen) * spin < 0 else "driving" if drive else ""
        if p.follows and p.follows not in signals.channels:
            self.mode = "no channel"
        return MotorCommand(torque_nm=(drive - regen) / ratio, efficiency=p.efficiency)

    def followed(self, signals: Signals, pedal: float) -> float:
        """Its channel's value. If that controller is gone it is the pedal, and a misspelling is an error."""
        name = self.params.follows
        if (value := signals.channels.get(name)) is None and name != self.unheard:
            self.unheard = name
            if near := get_close_matches(name, list(signals.channels), 1, 0.8):
                raise ValueError(f"it follows '{name}', which is no channel; did you mean '{near[0]}'?")
        return pedal if value is None else clamp(value, -1.0, 1.0)
