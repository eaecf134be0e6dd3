"""An electric motor, with a fixed gear. It has full torque from rest, and full power from its base speed:

    torque = pedal * min(torque_nm, power / speed) - braking * min(regen_nm, regen / speed)

Torques are given at the wheels, so the same values suit a wheel, an axle or the propshaft.
"""

from difflib import get_close_matches

from racer.api import Motor, MotorCommand, Signals, clamp

FADE_RAD_S = 15.0
"""The width of the band of wheel speed over which the motor's torque fades to zero, in rad/s.

Drive torque fades just below top speed, and regenerative braking fades just before the wheel stops.
"""
REVERSE_TOP_KMH = 70.0
"""The highest speed in reverse, in km/h. It is about what a car with a gearbox reaches."""


class ElectricMotor(Motor):
    unheard = ""
    """The name of the channel that the motor should follow, once that channel is found to be missing.

    It is remembered so that the check for a misspelt name runs only once.
    """

    def update(self, signals: Signals, dt: float) -> MotorCommand:
        p = self.params
        follows = p.follows
        ratio = self.car.final_drive if self.position == "motor" else 1.0
        wheel_speed = signals.shaft_speed / ratio
        abs_speed = max(abs(wheel_speed), 1.0)
        direction = -1 if signals.reverse else 1

        pedal = direction * signals.demand * (1 - signals.clutch)
        followed = self.read_channel(follows, signals) if follows else None
        if followed is not None:
            pedal = clamp(followed, -1.0, 1.0)
        drive = pedal * min(p.torque_nm, 1000 * p.power_kw / abs_speed)
        if drive * wheel_speed > 0:
            top_kmh = min(p.top_speed_kmh, REVERSE_TOP_KMH) if signals.reverse else p.top_speed_kmh
            top_speed = top_kmh / 3.6 / self.car.wheel_radius_m
            drive *= clamp((top_speed - abs_speed) / FADE_RAD_S)

        braking = max(signals.brake, p.coast_regen * clamp(1 - 10 * signals.throttle))
        fade = clamp(wheel_speed / FADE_RAD_S, -1.0, 1.0)
        regen = braking * min(p.regen_nm, 1000 * p.regen_kw / abs_speed) * fade
        torque = drive - regen

        if follows and followed is None:
            self.mode = "no channel"
        elif torque * wheel_speed < 0:
            self.mode = "charging"
        else:
            self.mode = "driving" if drive else ""
        return MotorCommand(torque_nm=torque / ratio, efficiency=p.efficiency)

    def read_channel(self, name: str, signals: Signals) -> float | None:
        """Return the value of the channel `name`, or None if there is no such channel.

        Raises `ValueError` if the name looks like a misspelling of another channel.
        """
        value = signals.channels.get(name)
        if value is None and name != self.unheard:
            self.unheard = name
            if near := get_close_matches(name, list(signals.channels), n=1, cutoff=0.8):
                raise ValueError(f"it follows '{name}', which is not a channel; did you mean '{near[0]}'?")
        return value
