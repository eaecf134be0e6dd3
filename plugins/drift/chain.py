"""A drift chain: the points from consecutive drifts, multiplied by the number of corners drifted."""

from dataclasses import dataclass
from math import inf

LINK_M = 10.0
"""Metres of a corner along which the car must score for that corner to count in the multiplier."""


@dataclass
class DriftChain:
    """One car's current run of linked drifts: its points and its score multiplier.

    The points join the car's score only when the chain is banked, and can be lost before that. This object
    also records how the car's previous chain ended.
    """

    points: float = 0.0
    corners: int = 0
    idle_s: float = 0.0
    """Seconds since the car last scored."""
    linked_s: float = inf
    """Seconds since the multiplier last rose."""
    side: int = 0
    """The direction in which the road turns at the car: 1 for left, -1 for right, 0 for straight."""
    corner_m: float = 0.0
    """Metres of the current corner along which the car has scored."""
    angle: float = 0.0
    """The size of the car's slip angle, in degrees."""
    share: float = 0.0
    """The share of full points that the current slip angle earns, 0..1."""
    hint: str = ""
    """The reason why a slide would score nothing now, or "" if it would score."""
    ended_at: float = -inf
    ended_value: float = 0.0
    lost_to: str = ""
    """The reason why the last chain was lost, or "" if it was banked."""

    @property
    def multiplier(self) -> int:
        """The score multiplier: the number of corners in the chain, and at least 1."""
        return max(1, self.corners)

    @property
    def value(self) -> float:
        """The points times the multiplier: what the car would score if the chain ended safely now."""
        return float(round(self.points * self.multiplier))

    def follow_road(self, worth: float) -> None:
        """Start counting a new corner if the road has changed between left, right and straight.

        `worth` is positive in a left turn, negative in a right turn and 0 on a straight, as `corner_worth`
        returns it. Only the road decides where a corner ends, so two slides in one corner count as one
        corner.
        """
        if worth > 0:
            side = 1
        elif worth < 0:
            side = -1
        else:
            side = 0
        if side != self.side:
            self.side = side
            self.corner_m = 0.0

    def add(self, points: float, metres: float, dt: float, max_multiplier: int) -> None:
        """Add the `points`, which may be 0, from driving `metres` of road in `dt` seconds.

        A corner adds to the multiplier, up to `max_multiplier`, once the car has scored along `LINK_M` metres
        of it.
        """
        self.linked_s += dt
        if not points:
            self.idle_s += dt
            return
        self.idle_s = 0.0
        self.points += points
        if self.corner_m < LINK_M <= self.corner_m + metres and self.corners < max_multiplier:
            self.corners += 1
            self.linked_s = 0.0
        self.corner_m += metres

    def bank(self, time: float = 0.0) -> float:
        """End the chain at race time `time`, and return the points that it was worth."""
        value = self.value
        if value:
            self.ended_at = time
            self.ended_value = value
            self.lost_to = ""
        self.points = 0.0
        self.corners = 0
        return value

    def lose(self, reason: str, time: float) -> None:
        """End the chain at race time `time` without scoring it, and record the `reason`."""
        if self.bank(time):
            self.lost_to = reason
