"""A rear differential that follows another part's lock.

It reads the centre differential's channels, so that the whole car opens to turn in and locks to pull out.
"""

from racer.api import DiffCommand, Differential, Signals, clamp


class FollowerRear(Differential):
    def update(self, signals: Signals, dt: float) -> DiffCommand:
        leader = signals.channels.get("center.lock", 0.0)
        self.publish(leader=leader)
        self.mode = "following"
        lock = clamp(leader * self.params.share)
        return DiffCommand(lock=lock, capacity_nm=lock**2 * self.params.max_torque_nm)
