"""A user's parts."""

from racer.api import Chassis, ChassisCommand, DiffCommand, Differential, Signals, clamp


class PedalDiffc1d7a59(Differential):
    """A differential that locks with the throttle, and less with speed and steering."""

    def update(self, signals: Signals, dt: float) -> DiffCommand:
        params = self.params
        if params.fail:
            raise ValueError("it was asked to fail")
        lock = clamp(params.by_pedal(signals.throttle) * params.by_speed(signals.speed, abs(signals.steer)))
        self.mode = "power" if signals.throttle else "coast"
        self.publish(pedal=100 * signals.throttle, clamped=lock > 0.5)
        split = 0.4 if params.bias == "rear" else 0.6
        return DiffCommand(lock=lock, capacity_nm=lock * params.capacity_nm, split=split)


class StraightSledgec1d7a59(Chassis):
    """A chassis that ignores the steering, and accelerates from the first touch of the throttle."""

    def reset(self) -> None:
        self.started = False

    def update(self, signals: Signals, dt: float) -> ChassisCommand:
        self.started = self.started or (signals.throttle > 0 and not signals.brake)
        return ChassisCommand(thrust_n=self.car.mass_kg * self.params.acceleration * self.started)
