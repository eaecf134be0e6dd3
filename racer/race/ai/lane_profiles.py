"""An AI driver's plan for a road: the path, the grip and the speed of each lane."""

from dataclasses import dataclass
from math import sqrt

from racer.track.road import Road


@dataclass(frozen=True)
class SpeedProfile:
    """The plan for one path along a road, with one value per road sample in each list.

    `offset` is in metres left of the centre line, `bend` is curvature in 1/m, `grip` is in g, and `speed` is
    in m/s.
    """

    offset: list[float]
    bend: list[float]
    grip: list[float]
    speed: list[float]


@dataclass(frozen=True)
class LaneProfiles:
    """The speed plans for the racing line and for each side of a road, at full skill.

    A lane is a number from -1 (right side) to 1 (left side) that selects a path between these three. 0 is the
    racing line, and 0.5 is half way from the line to the left side.
    """

    line: SpeedProfile
    left: SpeedProfile
    right: SpeedProfile
    turn: list[float]
    """The angle through which the road turns just ahead of each road sample, in radians.

    It is positive for a turn to the left.
    """
    mean_speed: float
    """Average speed along the racing line if the car could always reach its planned speed, in m/s."""

    def speed(self, road: Road, s: float, lane: float) -> float:
        """Return the planned speed in m/s on `lane`, at `s` metres along `road`.

        Curvature varies linearly with the lane, so the interpolation is of 1 / v².
        """
        line = road.read(self.line.speed, s)
        share = abs(lane)
        side_profile = self.left if lane > 0 else self.right
        side = road.read(side_profile.speed, s) if share else 0.0
        if not (side and line):
            return line
        return 1.0 / sqrt((1.0 - share) / (line * line) + share / (side * side))
