"""The 2017-21 World Rally Car's centre differential.

It is locked on full throttle or brake with the wheel straight, and open when coasting into a turn:

    lock = y - x        y rises with the pedals, and x with the steering
"""

from racer.api import DiffCommand, Differential, Signals, clamp

MIN_FADE = 0.1
"""The share of the steering's unlocking effect that remains at high speed.

The effect fades as the car speeds up, and reaches this share at the speed in the `speed_map_kmh` parameter.
"""


class WrcActive(Differential):
    def update(self, signals: Signals, dt: float) -> DiffCommand:
        p = self.params
        min_lock = p.min_lock
        throttle, brake = signals.throttle, signals.brake

        if throttle > 0.0 and brake > p.left_foot_threshold:
            self.mode = "left foot"
            y = min_lock + abs(throttle - brake) * (p.left_foot_max_lock - min_lock)
        else:
            drive = throttle / p.throttle_threshold
            stop = brake / p.brake_threshold
            if stop > drive:
                self.mode = "brake"
            else:
                self.mode = "throttle" if drive > 0.0 else "coast"
            y = min_lock + (1.0 - min_lock) * clamp(stop if stop > drive else drive)

        # A driver who steers against the turn is catching a slide, and wants all four wheels to pull.
        counter_steer = signals.steer * signals.yaw_rate < 0.0 and signals.speed >= 0.0
        fade = 1.0 - (1.0 - MIN_FADE) * clamp(abs(signals.speed) * 3.6 / p.speed_map_kmh)
        x = 0.0 if counter_steer else abs(signals.steer) * (1.0 - min_lock) * p.steering_contribution * fade
        self.publish(y=y, x=x, fade=fade, counter_steer=counter_steer)

        if signals.handbrake > p.handbrake_release or signals.clutch > p.clutch_release:
            self.mode = "released"
            return DiffCommand(lock=0.0, capacity_nm=0.0, split=p.split, disconnect=True)

        # At full lock the clutch can move all of either axle's share to the other.
        split = p.split
        larger_share = split if split > 0.5 else 1.0 - split
        full_nm = p.preload_nm + larger_share * abs(signals.input_torque)
        lock = clamp(y - x)
        return DiffCommand(lock=lock, capacity_nm=lock**p.lock_exponent * full_nm, split=split)
