"""An engine whose full-throttle torque follows a sine curve over the revs, peaking at `peak_rpm`."""

from math import pi, sin

from racer.api import Engine, EngineCommand


class SineEngine(Engine):
    def curve(self, rpm: float, max_rpm: float) -> EngineCommand:
        p = self.params
        full = sin(rpm / p.peak_rpm * pi / 2) * (p.peak_torque_nm - p.zero_torque_nm) + p.zero_torque_nm
        closed = (rpm / max_rpm) ** p.braking_exponent * (p.max_braking_nm - p.zero_braking_nm)
        return EngineCommand(full_torque_nm=full, closed_torque_nm=closed + p.zero_braking_nm)
