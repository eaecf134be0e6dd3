"""An engine whose torque curve is computed from its airflow.

Torque is proportional to the air drawn in on each stroke. Above the revs at which the intake, exhaust or
restrictor chokes, the airflow stops growing, so torque falls as 1 / rpm.
"""

from math import exp

from racer.api import EngineCommand

from .turbo import TurboEngine

NM_PER_LITRE = 125.0
"""Torque in Nm per litre of displacement, with the cylinders full at atmospheric pressure.

This equals a mean effective pressure of 15.7 bar.
"""
IDLE_FILL = 0.45
"""The share of each cylinder that fills with air at 0 rpm. A slow engine fills its cylinders poorly."""
FILL_RPM = 2200.0
"""The rpm scale over which the cylinders' filling with air rises from `IDLE_FILL` toward 1.

The rise is exponential, and is about 63% complete at this engine speed.
"""
DUCT_SHARPNESS = 6
RESTRICTOR_SHARPNESS = 16
FRICTION_NM_PER_LITRE = (4.0, 32.0)
"""The engine's friction torque in Nm per litre of displacement: (at 0 rpm, at the rev limit)."""


def flow_share(rpm: float, choke_rpm: float, sharpness: int) -> float:
    """Return the share of the air that the engine wants which gets through a narrow duct.

    The share is 1 well below `choke_rpm`, and `choke_rpm / rpm` well above it. A higher `sharpness` makes the
    change between the two more sudden.
    """
    return float((1 + (rpm / choke_rpm) ** sharpness) ** (-1 / sharpness))


class GeneratedEngine(TurboEngine):
    def unboosted_share(self, rpm: float) -> float:
        spooled = 1 - 1 / (1 + (rpm / self.params.spool_rpm) ** 4)
        return float(1 / (1 + self.params.boost_bar * spooled))

    def curve(self, rpm: float, max_rpm: float) -> EngineCommand:
        p = self.params
        fill = 1 - (1 - IDLE_FILL) * exp(-rpm / FILL_RPM)
        intake = flow_share(rpm, p.intake_choke_rpm, DUCT_SHARPNESS)
        exhaust = flow_share(rpm, p.exhaust_choke_rpm, DUCT_SHARPNESS)
        fill *= intake * exhaust
        fill *= flow_share(rpm, p.restrictor_choke_rpm, RESTRICTOR_SHARPNESS)
        low, high = FRICTION_NM_PER_LITRE
        return EngineCommand(
            full_torque_nm=NM_PER_LITRE * p.displacement_l * fill / self.unboosted_share(rpm),
            closed_torque_nm=-p.displacement_l * (low + (high - low) * rpm / max_rpm),
        )
