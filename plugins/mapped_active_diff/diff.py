"""An active centre differential like the World Rally Car's, with curves for maps and a real actuator."""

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
        y, x = self.pedals_add(signals), 0.0 if self.sliding else self.steering_takes(signals)
        target = clamp(y - x, 0.0, p.max_lock)

        # The release is a valve that dumps the pressure, so it does not wait for the actuator.
        released = signals.handbrake > p.handbrake_release or signals.clutch > p.clutch_release
        if released:
            self.mode, self.lock, target = "released", 0.0, 0.0
        self.lock = approach(self.lock, target, p.actuator_rate * dt or 1.0)
        self.publish(y=y, x=x, target=target, sliding=self.sliding)
        capacity = self.lock**p.lock_exponent * (
            p.preload_nm + max(p.split, 1 - p.split) * abs(signals.input_torque)
        )
        return DiffCommand(lock=self.lock, capacity_nm=capacity, split=p.split, disconnect=released)

    def pedals_add(self, signals: Signals) -> float:
        p, throttle, brake = self.params, signals.throttle, signals.brake
        if throttle > 0 and brake > p.left_foot_threshold:
            self.mode = "left foot"
            top, share = p.left_foot_max_lock, p.left_foot_map(abs(throttle - brake))
        else:
            drive, stop = p.throttle_map(throttle), p.brake_map(brake)
            self.mode = "brake" if brake > 0 and stop > drive else "throttle" if throttle > 0 else "coast"
            top, share = p.max_lock, max(drive, stop)
        return float(p.min_lock + share * (top - p.min_lock))

    def steering_takes(self, signals: Signals) -> float:
        p = self.params
        steer = max(0.0, abs(self.steer) - p.steering_dead_zone) / (1 - p.steering_dead_zone)
        fade = p.speed_map(abs(signals.speed) * 3.6)
        return float(p.steering_map(steer) * (1 - p.min_lock) * p.steering_contribution * fade)

    def detect_slide(self, signals: Signals) -> bool:
        p = self.params
        if not p.slide_detection:
            return signals.steer * signals.yaw_rate < 0 and signals.speed >= 0
        ease = 1 - p.slide_hysteresis if self.sliding else 1.0
        sideways = abs(degrees(signals.slip_angle)) > ease * p.slide_angle_deg
        return bool(sideways and abs(signals.accel_y) >= ease * p.slide_lateral_g * G and signals.speed >= 0)
