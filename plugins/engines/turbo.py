"""Turbo lag and anti-lag, for any engine whose curve is the one at full boost."""

from math import exp

from racer.api import Engine, EngineCommand, Signals

BLOW_OFF_S = 0.25
"""How long boost takes to fall away."""
ANTI_LAG_RPM = 0.3
"""The share of the rev limit under which anti-lag is off, so that the engine can idle."""
ANTI_LAG_PUSH = 0.6
"""The share of engine braking that full anti-lag takes away."""


class TurboEngine(Engine):
    """Its part needs the parameters `turbo_lag_s` and `anti_lag`."""

    def reset(self) -> None:
        self.boost = 0.0

    def unboosted_share(self, rpm: float) -> float:
        """The share of the curve's torque that is there with no boost."""
        return 1.0

    def update(self, signals: Signals, dt: float) -> EngineCommand:
        p, command = self.params, self.curve(signals.rpm, signals.max_rpm)
        lag_s = p.turbo_lag_s
        if not lag_s:
            return command
        revs, anti_lag = signals.rpm / signals.max_rpm, p.anti_lag
        burning = signals.demand < anti_lag and revs > ANTI_LAG_RPM
        target = anti_lag if burning else signals.demand
        # More exhaust spins the turbine up sooner.
        lag = lag_s * 0.5 / (revs if revs > 0.15 else 0.15) if target > self.boost else BLOW_OFF_S
        self.boost += (target - self.boost) * (1.0 - exp(-dt / lag))
        if anti_lag:
            self.publish(boost=self.boost, anti_lag=burning)
        else:
            self.publish(boost=self.boost)
        share = self.unboosted_share(signals.rpm)
        command.full_torque_nm *= share + (1.0 - share) * self.boost
        if burning:
            command.closed_torque_nm *= 1.0 - ANTI_LAG_PUSH * anti_lag
        return command
