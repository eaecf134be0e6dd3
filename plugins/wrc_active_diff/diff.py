"""The 2017-21 World Rally Car's centre differential.

It is locked on full throttle or brake with the wheel straight, and open when coasting into a turn:

    lock = y - x        y rises with the pedals, and x with the steering
"""

from racer.api import DiffCommand, Differential, Signals, clamp

FADED = 0.1
"""What is left of the steering's effect at `speed_map_kmh`."""


class WrcActive(Differential):
    def update(self, signals: Signals, dt: float) -> DiffCommand:
        p = self.params
        throttle, brake, m = signals.throttle, signals.brake, p.min_lock

        if throttle > 0.0 and brake > p.left_foot_threshold:
            self.mode = "left foot"
            y = m + abs(throttle - brake) * (p.left_foot_max_lock - m)
        else:
            drive, stop = throttle / p.throttle_threshold, brake / p.brake_threshold
            self.mode = "brake" if stop > drive else "throttle" if drive > 0.0 else "coast"
            y = m + (1.0 - m) * clamp(stop if stop > drive else drive)

        # A driver who steers against the turn is catching a slide, and wants all four wheels to pull.
        counter_steer = signals.steer * signals.yaw_rate < 0.0 and signals.speed >= 0.0
        fade = 1.0 - (1.0 - FADED) * clamp(abs(signals.speed) * 3.6 / p.speed_map_kmh)
        x = 0.0 if counter_steer else abs(signals.steer) * (1.0 - m) * p.steering_contribution * fade
        self.publish(y=y, x=x, fade=fade, counter_steer=counter_steer)

        if signals.handbrake > p.handbrake_release or signals.clutch > p.clutch_release:
            self.mode = "released"
            return DiffCommand(lock=0.0, capacity_nm=0.0, split=p.split, disconnect=True)

        # At full lock the clutch can move all of either axle's share to the other.
        lock, split = clamp(y - x), p.split
        full_nm = p.preload_nm + (split if split > 0.5 else 1.0 - split) * abs(signals.input_torque)
        return DiffCommand(lock=lock, capacity_nm=lock**p.lock_exponent * full_nm, split=split)
