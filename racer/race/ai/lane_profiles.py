"""An AI driver's plan for a road: the path, the grip and the speed of each lane."""

from dataclasses import dataclass
from math import sqrt

from racer.track.road import Road


@dataclass(frozen=True)
class SpeedProfile:
    """Values at each sample of a road."""

    offset: list[float]
    bend: list[float]
    grip: list[float]
    speed: list[float]


@dataclass(frozen=True)
class LaneProfiles:
    """The pace on the racing line and along each side of the road, at full skill.

    A lane from -1 to 1 names a path between them: 0 is the line, and 0.5 is half way to the left side.
    """

    line: SpeedProfile
    left: SpeedProfile
    right: SpeedProfile
    turn: list[float]
    """rad that the road turns to the left over the next stretch."""
    mean_speed: float
    """Over the line, if the car could always reach its planned speed."""

    def speed(self, road: Road, s: float, lane: float) -> float:
        """The speed at `s` on a lane. Curvature is linear in the lane, so 1 / v² is what is blended."""
        line, share = road.read(self.line.speed, s), abs(lane)
        side = road.read((self.left if lane > 0 else self.right).speed, s) if share else 0.0
        if not (side and line):
            return line
        return 1.0 / sqrt((1.0 - share) / (line * line) + share / (side * side))
