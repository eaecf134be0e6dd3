"""Replay playback: the poses and frames of a replay at any time."""

from bisect import bisect_right

from racer.api import Frame, RaceEvent, clamp
from racer.replay.race_source import SAMPLE_S, PropPose
from racer.replay.replay import Replay


class ReplaySource:
    """The `RaceSource` that plays a replay. Call `seek` to move to any time."""

    def __init__(self, replay: Replay) -> None:
        self.replay = replay
        self.level = replay.level
        self.rules = replay.rules
        self.entrants = replay.entrants
        self._moves: list[tuple[list[float], list[PropPose]]] = [([], []) for _ in replay.loose_kinds]
        """For each movable prop, a pair of lists: the sample numbers at which it moved, and its poses."""
        for sample, prop, x, y, angle in replay.loose_moves.tolist():
            samples, places = self._moves[int(prop)]
            samples.append(sample)
            places.append(PropPose(replay.loose_kinds[int(prop)], x, y, angle))
        self.seek(replay.begins)

    def seek(self, time: float) -> None:
        """Move playback to a race time in seconds, clamped to the replay."""
        self.time = clamp(time, self.replay.begins, self.replay.ends)
        self.poses = self.replay.poses_at(self.time)
        self.index = int(self.replay.sample_index(self.time) + 1e-6)
        """Index of the last sample at or before the playback time."""

    def events_since(self, time: float) -> list[RaceEvent]:
        """Return the events after `time`, up to and including the playback time."""
        return [event for event in self.replay.events if time < event.time <= self.time]

    def loose(self) -> list[PropPose]:
        """Return the position of each movable prop, such as a cone or a bale, at the playback time."""
        props = []
        share = self.replay.sample_index(self.time) - self.index
        for samples, places in self._moves:
            next_move = bisect_right(samples, self.index)
            if next_move == 0:
                continue
            prop = places[next_move - 1]
            is_moving = next_move < len(samples) and samples[next_move] == self.index + 1
            if is_moving:
                target = places[next_move]
                x = prop.x + (target.x - prop.x) * share
                y = prop.y + (target.y - prop.y) * share
                angle = prop.angle + (target.angle - prop.angle) * share
                prop = PropPose(prop.kind, x, y, angle)
            props.append(prop)
        return props

    def frame(self, car: int) -> Frame | None:
        """Return the frame of car index `car` at the playback time, or None if it is not a player's car.

        Channels come from the latest sample at or before that time. The car's position is interpolated
        between samples, so that overlays stay on the car.
        """
        log = self.replay.channel_logs.get(car)
        pose = self.poses[car]
        if log is None:
            return None
        time = max(self.time, self.replay.begins + self.index * SAMPLE_S)
        return log.frame(self.index, time=time, x=pose.x, y=pose.y, heading=pose.heading)
