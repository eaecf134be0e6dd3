"""An engine whose torque curve is computed from its airflow.

Torque follows the air in each stroke. Past a choke the flow stops growing, so torque falls as 1 / rpm.
"""

from math import exp

from racer.api import EngineCommand

from .turbo import TurboEngine

NM_PER_LITRE = 125.0
"""Torque per litre with the cylinders filled at atmospheric pressure: 15.7 bar mean effective pressure."""
IDLE_FILL = 0.45
"""The share of each cylinder that fills at 0 rpm. A slow engine fills its cylinders poorly."""
FILL_RPM = 2200.0
"""The revs by which the cylinders have regained most of the filling that they lack at rest."""
DUCT_SHARPNESS = 6
RESTRICTOR_SHARPNESS = 16
FRICTION_NM_PER_LITRE = (4.0, 32.0)
"""Friction torque per litre at 0 rpm, and at the rev limit."""


def flow_share(rpm: float, choke_rpm: float, sharpness: int) -> float:
    """Return the share of air that passes a choke: 1 at low revs, and `choke_rpm / rpm` at high revs.

    A higher `sharpness` makes the choke set in more suddenly.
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
