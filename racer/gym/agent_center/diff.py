"""A centre differential whose lock and torque split are set by a reinforcement learning agent."""

from racer.api import DiffCommand, Differential, Signals

FULL_LOCK_NM = 1000.0


class AgentCenter(Differential):
    action = (0.0, 0.0)
    """The agent's (lock, torque split), each from -1 to 1. The environment sets it before each step."""

    def update(self, signals: Signals, dt: float) -> DiffCommand:
        lock, split = ((1 + value) / 2 for value in self.action)
        # A little capacity changes the balance most, so the exponent spreads the effect over the range.
        capacity = FULL_LOCK_NM * lock**4
        return DiffCommand(lock=lock, capacity_nm=capacity, split=split, disconnect=signals.handbrake > 0.5)
