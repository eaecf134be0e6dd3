"""The throttle limits air, and a slow engine needs little.

A held half throttle pulls fully low down and fades as revs rise, which calms wheelspin by itself.
"""

from racer.api import Signals, ThrottleCommand, ThrottleMap, clamp


class Airflow(ThrottleMap):
    def update(self, signals: Signals, dt: float) -> ThrottleCommand:
        throttle = signals.throttle
        needed = clamp(signals.rpm / signals.max_rpm) ** self.params.exponent
        self.publish(needed=needed)
        if throttle <= 0.0:
            return ThrottleCommand(demand=0.0)
        return ThrottleCommand(
            demand=1.0 if throttle >= needed else (throttle / needed) ** self.params.dropoff
        )
