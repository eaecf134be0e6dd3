"""A throttle map that models airflow: the throttle limits the air, and a slow engine needs little air.

Half throttle gives full torque at low revs and less as the revs rise, which limits wheelspin.
"""

from racer.api import Signals, ThrottleCommand, ThrottleMap, clamp


class Airflow(ThrottleMap):
    def update(self, signals: Signals, dt: float) -> ThrottleCommand:
        throttle = signals.throttle
        needed = clamp(signals.rpm / signals.max_rpm) ** self.params.exponent
        self.publish(needed=needed)
        if throttle <= 0.0:
            return ThrottleCommand(demand=0.0)
        if throttle >= needed:
            return ThrottleCommand(demand=1.0)
        return ThrottleCommand(demand=(throttle / needed) ** self.params.dropoff)
