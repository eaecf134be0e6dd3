"""Part-time four-wheel drive. The clutch closes quickly on slip and opens slowly, or it would hunt."""

from racer.api import DiffCommand, Differential, Signals, approach, clamp


class OnDemand(Differential):
    def reset(self) -> None:
        self.lock = 0.0

    def update(self, signals: Signals, dt: float) -> DiffCommand:
        p = self.params
        front = p.driven_axle == "front"
        overrun = signals.speed_difference * (1 if front else -1) * (-1 if signals.gear < 0 else 1)
        self.publish(overrun=max(0.0, overrun))
        if signals.handbrake > p.handbrake_release:
            self.mode, self.lock = "released", 0.0
            return DiffCommand(lock=0.0, capacity_nm=0.0, split=float(front), disconnect=True)
        slip = max(0.0, overrun - p.slip_threshold_rad_s) / p.slip_span_rad_s
        target = clamp(p.throttle_engagement * signals.throttle + slip)
        self.lock = approach(self.lock, target, dt / (p.engage_s if target > self.lock else p.release_s))
        self.mode = "all wheels" if self.lock > 0.02 else f"{p.driven_axle} only"
        return DiffCommand(lock=self.lock, capacity_nm=self.lock * p.max_torque_nm, split=float(front))
