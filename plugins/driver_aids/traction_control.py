"""Traction control, with launch control.

    cut = integral of gain * (spin - slip), plus a share of that error at once

At rest with both pedals pressed, launch control opens the clutch and holds the revs until the brake is off.
"""

from racer.api import Controller, ControllerCommand, Signals, clamp

CRAWL_SPEED = 5.0
"""The lowest car speed, in m/s, by which wheelspin is divided to turn it into a ratio.

This allows more wheelspin at low speed, which a car needs to pull away.
"""
PROPORTIONAL_S = 0.12
"""Gain of the proportional term of the torque cut, as a multiple of the integral gain.

It is in seconds: excess wheelspin at once cuts as much torque as the integral term would after this long.
"""
LAUNCH_BAND_RPM = 600.0


class TractionControl(Controller):
    def reset(self) -> None:
        self.cut = 0.0

    def update(self, signals: Signals, dt: float) -> ControllerCommand:
        p = self.params
        if p.launch and abs(signals.speed) < 0.5 and min(signals.throttle, signals.brake) > 0.5:
            self.cut = 0.0
            self.mode = "launch"
            self.publish(cut=0.0, spin=0.0)
            target_rpm = min(p.launch_rpm, 0.9 * signals.max_rpm)
            throttle = (target_rpm - signals.rpm) / LAUNCH_BAND_RPM + 0.3
            return ControllerCommand(throttle=clamp(throttle), clutch=1.0)

        # One light wheel may spin freely, so use the mean speed of the faster axle.
        direction = -1 if signals.speed < -1 or signals.reverse else 1
        fl, fr, rl, rr = signals.wheels
        tread = max(direction * (fl.speed + fr.speed), direction * (rl.speed + rr.speed)) / 2
        spin = (tread - abs(signals.speed)) / max(abs(signals.speed), CRAWL_SPEED)
        error = p.gain_per_s * clamp(spin - p.slip, -1.0, 1.0)
        self.cut = clamp(self.cut + error * dt)
        cut = clamp(self.cut + PROPORTIONAL_S * error)

        self.mode = "cutting" if cut > 0.02 else ""
        self.publish(cut=cut, spin=spin)
        return ControllerCommand(torque_cut=cut)
