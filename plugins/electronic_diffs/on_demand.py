"""Part-time four-wheel drive: a clutch connects the second axle when the driven axle slips.

The clutch closes quickly and opens slowly, so that it does not keep switching on and off.
"""

from racer.api import DiffCommand, Differential, Signals, approach, clamp


class OnDemand(Differential):
    def reset(self) -> None:
        self.lock = 0.0

    def update(self, signals: Signals, dt: float) -> DiffCommand:
        p = self.params
        drives_front = p.driven_axle == "front"
        split = 1.0 if drives_front else 0.0
        # How much faster the driven axle turns than the other, in the direction of travel.
        overrun = signals.speed_difference if drives_front else -signals.speed_difference
        if signals.gear < 0:
            overrun = -overrun
        self.publish(overrun=max(0.0, overrun))
        if signals.handbrake > p.handbrake_release:
            self.mode = "released"
            self.lock = 0.0
            return DiffCommand(lock=0.0, capacity_nm=0.0, split=split, disconnect=True)
        slip = max(0.0, overrun - p.slip_threshold_rad_s) / p.slip_span_rad_s
        target = clamp(p.throttle_engagement * signals.throttle + slip)
        travel_s = p.engage_s if target > self.lock else p.release_s
        self.lock = approach(self.lock, target, dt / travel_s)
        self.mode = "all wheels" if self.lock > 0.02 else f"{p.driven_axle} only"
        return DiffCommand(lock=self.lock, capacity_nm=self.lock * p.max_torque_nm, split=split)
