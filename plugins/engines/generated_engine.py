"""An engine drawn from how much air it can breathe.

Torque follows the air in each stroke. Past a choke the flow stops growing, so torque falls as 1 / rpm.
"""

from math import exp

from racer.api import EngineCommand

from .turbo import TurboEngine

NM_PER_LITRE = 125.0
"""From cylinders filled at the atmosphere's pressure: a mean effective pressure of 15.7 bar."""
IDLE_FILL, FILL_RPM = 0.45, 2200.0
"""A slow engine fills its cylinders poorly: this share at rest, and most of the rest by these revs."""
DUCT, RESTRICTOR = 6, 16
"""How sharply each kind of choke sets in."""
FRICTION_NM_PER_LITRE = (4.0, 32.0)
"""At rest, and at the rev limit."""


def passed(rpm: float, choke_rpm: float, sharpness: int) -> float:
    """The share of the air that gets through: 1 at low revs, and choke_rpm / rpm far past the choke."""
    return float((1 + (rpm / choke_rpm) ** sharpness) ** (-1 / sharpness))


class GeneratedEngine(TurboEngine):
    def unboosted_share(self, rpm: float) -> float:
        spooled = 1 - 1 / (1 + (rpm / self.params.spool_rpm) ** 4)
        return float(1 / (1 + self.params.boost_bar * spooled))

    def curve(self, rpm: float, max_rpm: float) -> EngineCommand:
        p = self.params
        fill = 1 - (1 - IDLE_FILL) * exp(-rpm / FILL_RPM)
        fill *= passed(rpm, p.intake_choke_rpm, DUCT) * passed(rpm, p.exhaust_choke_rpm, DUCT)
        fill *= passed(rpm, p.restrictor_choke_rpm, RESTRICTOR)
        low, high = FRICTION_NM_PER_LITRE
        return EngineCommand(
            full_torque_nm=NM_PER_LITRE * p.displacement_l * fill / self.unboosted_share(rpm),
            closed_torque_nm=-p.displacement_l * (low + (high - low) * rpm / max_rpm),
        )
