"""An active centre differential like the World Rally Car's, tuned with editable curves.

The curves map the pedals, steering and speed to an amount of lock. The lock changes at a limited rate, to
model the actuator's lag.
"""

from math import degrees

from racer.api import DiffCommand, Differential, Signals, approach, clamp

G = 9.81


class MappedActive(Differential):
    def reset(self) -> None:
        self.lock: float = min(self.params.min_lock, self.params.max_lock)
        self.steer = 0.0
        self.sliding = False

    def update(self, signals: Signals, dt: float) -> DiffCommand:
        p = self.params
        self.sliding = self.detect_slide(signals)
        self.steer += (signals.steer - self.steer) * dt / max(dt, p.steering_smoothing_s)
        y = self.lock_from_pedals(signals)
        x = 0.0 if self.sliding else self.unlock_from_steering(signals)
        target = clamp(y - x, 0.0, p.max_lock)

        # The release is a valve that dumps the pressure, so it does not wait for the actuator.
        released = signals.handbrake > p.handbrake_release or signals.clutch > p.clutch_release
        if released:
            self.mode = "released"
            self.lock = 0.0
            target = 0.0
        # An actuator rate of 0 means no lag.
        max_step = p.actuator_rate * dt or 1.0
        self.lock = approach(self.lock, target, max_step)
        self.publish(y=y, x=x, target=target, sliding=self.sliding)
        full_nm = p.preload_nm + max(p.split, 1 - p.split) * abs(signals.input_torque)
        capacity = self.lock**p.lock_exponent * full_nm
        return DiffCommand(lock=self.lock, capacity_nm=capacity, split=p.split, disconnect=released)

    def lock_from_pedals(self, signals: Signals) -> float:
        """Return the lock (0..1) that the throttle and brake ask for, and set the HUD label `mode`."""
        p = self.params
        throttle, brake = signals.throttle, signals.brake
        if throttle > 0 and brake > p.left_foot_threshold:
            self.mode = "left foot"
            top = p.left_foot_max_lock
            share = p.left_foot_map(abs(throttle - brake))
        else:
            drive = p.throttle_map(throttle)
            stop = p.brake_map(brake)
            if brake > 0 and stop > drive:
                self.mode = "brake"
            else:
                self.mode = "throttle" if throttle > 0 else "coast"
            top = p.max_lock
            share = max(drive, stop)
        return float(p.min_lock + share * (top - p.min_lock))

    def unlock_from_steering(self, signals: Signals) -> float:
        """Return how much to subtract from the differential's lock (0..1) because of the steering."""
        p = self.params
        steer = max(0.0, abs(self.steer) - p.steering_dead_zone) / (1 - p.steering_dead_zone)
        fade = p.speed_map(abs(signals.speed) * 3.6)
        return float(p.steering_map(steer) * (1 - p.min_lock) * p.steering_contribution * fade)

    def detect_slide(self, signals: Signals) -> bool:
        p = self.params
        if not p.slide_detection:
            return signals.steer * signals.yaw_rate < 0 and signals.speed >= 0
        hysteresis = 1 - p.slide_hysteresis if self.sliding else 1.0
        sideways = abs(degrees(signals.slip_angle)) > hysteresis * p.slide_angle_deg
        return bool(
            sideways and abs(signals.accel_y) >= hysteresis * p.slide_lateral_g * G and signals.speed >= 0
        )
