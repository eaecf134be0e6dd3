"""Turbo lag and anti-lag, for any engine whose `curve` gives the torque at full boost."""

from math import exp

from racer.api import Engine, EngineCommand, Signals

BLOW_OFF_S = 0.25
"""Time constant with which boost falls away, in seconds."""
ANTI_LAG_RPM = 0.3
"""The share of the rev limit under which anti-lag is off, so that the engine can idle."""
ANTI_LAG_PUSH = 0.6
"""The share of engine braking that is removed when the `anti_lag` parameter is 1."""


class TurboEngine(Engine):
    """The base class of a turbo engine. The manifest must declare `turbo_lag_s` and `anti_lag`."""

    def reset(self) -> None:
        self.boost = 0.0

    def unboosted_share(self, rpm: float) -> float:
        """Return the share of the full-boost torque that the engine gives at `rpm` with no boost."""
        return 1.0

    def update(self, signals: Signals, dt: float) -> EngineCommand:
        p = self.params
        command = self.curve(signals.rpm, signals.max_rpm)
        lag_s = p.turbo_lag_s
        if not lag_s:
            return command
        revs = signals.rpm / signals.max_rpm
        anti_lag = p.anti_lag
        burning = signals.demand < anti_lag and revs > ANTI_LAG_RPM
        target = anti_lag if burning else signals.demand
        if target > self.boost:
            # More exhaust spins the turbine up sooner.
            exhaust = revs if revs > 0.15 else 0.15
            lag = lag_s * 0.5 / exhaust
        else:
            lag = BLOW_OFF_S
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
