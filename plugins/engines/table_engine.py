"""An engine whose torque curve is given as (rpm, torque) points, as measured on a dynamometer."""

from racer.api import EngineCommand

from .turbo import TurboEngine


class TableEngine(TurboEngine):
    def unboosted_share(self, rpm: float) -> float:
        return float(self.params.unboosted_share)

    def curve(self, rpm: float, max_rpm: float) -> EngineCommand:
        p = self.params
        return EngineCommand(
            full_torque_nm=p.torque_nm(rpm), closed_torque_nm=p.max_braking_nm * rpm / max_rpm
        )
