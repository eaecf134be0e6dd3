"""Replay playback: the poses and frames of a replay at any time."""

from bisect import bisect_right

from racer.api import Frame, RaceEvent, clamp
from racer.replay.race_source import SAMPLE_S, PropPose
from racer.replay.replay import Replay


class ReplaySource:
    """The `RaceSource` of a replay. Move it to any time with `seek`."""

    def __init__(self, replay: Replay) -> None:
        self.replay = replay
        self.level, self.rules, self.entrants = replay.level, replay.rules, replay.entrants
        self._moves: list[tuple[list[float], list[PropPose]]] = [([], []) for _ in replay.loose_kinds]
        for sample, prop, x, y, angle in replay.loose_moves.tolist():
            samples, places = self._moves[int(prop)]
            samples.append(sample)
            places.append(PropPose(replay.loose_kinds[int(prop)], x, y, angle))
        self.seek(replay.begins)

    def seek(self, time: float) -> None:
        """Go to a time of the race."""
        self.time = clamp(time, self.replay.begins, self.replay.ends)
        self.poses = self.replay.poses_at(self.time)
        self.index = int(self.replay.place(self.time) + 1e-6)
        """The last sample that has passed."""

    def events_since(self, time: float) -> list[RaceEvent]:
        """What has happened between then and now."""
        return [event for event in self.replay.events if time < event.time <= self.time]

    def loose(self) -> list[PropPose]:
        """See `RaceSource.loose`."""
        found, share = [], self.replay.place(self.time) - self.index
        for samples, places in self._moves:
            if after := bisect_right(samples, self.index):
                last = places[after - 1]
                moving = after < len(samples) and samples[after] == self.index + 1
                x, y, angle = (
                    (a + (b - a) * share for a, b in zip(last[1:], places[after][1:], strict=True))
                    if moving
                    else last[1:]
                )
                found.append(PropPose(last.kind, x, y, angle))
        return found

    def frame(self, car: int) -> Frame | None:
        """A player's frame at the last sample, moved along with the car so that overlays stay on it."""
        log, pose = self.replay.channel_logs.get(car), self.poses[car]
        if log is None:
            return None
        time = max(self.time, self.replay.begins + self.index * SAMPLE_S)
        return log.frame(self.index, time=time, x=pose.x, y=pose.y, heading=pose.heading)
