"""Traction control, with launch control.

    cut = integral of gain * (spin - slip), plus a share of that error at once

At rest on both pedals it opens the clutch and holds the revs, until the brake is let go.
"""

from racer.api import Controller, ControllerCommand, Signals, clamp

CRAWL = 5.0
"""m/s. Wheelspin is measured against at least this speed, since a car needs some to pull away."""
PROMPT_S = 0.12
"""The error acts at once as if it had lasted this long."""
LAUNCH_BAND_RPM = 600.0


class TractionControl(Controller):
    def reset(self) -> None:
        self.cut = 0.0

    def update(self, signals: Signals, dt: float) -> ControllerCommand:
        p = self.params
        if p.launch and abs(signals.speed) < 0.5 and min(signals.throttle, signals.brake) > 0.5:
            self.cut, self.mode = 0.0, "launch"
            self.publish(cut=0.0, spin=0.0)
            throttle = (min(p.launch_rpm, 0.9 * signals.max_rpm) - signals.rpm) / LAUNCH_BAND_RPM + 0.3
            return ControllerCommand(throttle=clamp(throttle), clutch=1.0)

        # One light wheel may spin freely, so it goes by the faster axle's mean.
        way, (fl, fr, rl, rr) = -1 if signals.speed < -1 or signals.reverse else 1, signals.wheels
        tread = max(way * (fl.speed + fr.speed), way * (rl.speed + rr.speed)) / 2
        spin = (tread - abs(signals.speed)) / max(abs(signals.speed), CRAWL)
        error = p.gain_per_s * clamp(spin - p.slip, -1.0, 1.0)
        self.cut = clamp(self.cut + error * dt)
        cut = clamp(self.cut + PROMPT_S * error)

        self.mode = "cutting" if cut > 0.02 else ""
        self.publish(cut=cut, spin=spin)
        return ControllerCommand(torque_cut=cut)
