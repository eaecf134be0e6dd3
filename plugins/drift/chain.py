"""A chain of linked drifts."""

from dataclasses import dataclass
from math import inf

LINK_M = 10.0
"""A corner joins the chain once this much of it has scored."""


@dataclass
class DriftChain:
    """One car's points at stake, their multiplier, and how its last chain ended."""

    points: float = 0.0
    corners: int = 0
    idle_s: float = 0.0
    """Since it last scored."""
    linked_s: float = inf
    """Since the multiplier last rose."""
    side: int = 0
    """The way that the road turns here: 1 for left, -1 for right, 0 for neither."""
    corner_m: float = 0.0
    """How much of this corner has scored."""
    angle: float = 0.0
    """Degrees of slip."""
    share: float = 0.0
    """Of the most that an angle can score."""
    hint: str = ""
    """Why a slide would score nothing now."""
    ended_at: float = -inf
    ended_value: float = 0.0
    lost_to: str = ""
    """What took the last chain, unless it was banked."""

    @property
    def multiplier(self) -> int:
        """One for each corner in the chain."""
        return max(1, self.corners)

    @property
    def value(self) -> float:
        """What banking it now would give."""
        return float(round(self.points * self.multiplier))

    def follow_road(self, worth: float) -> None:
        """Note new road. The road alone says where a corner ends, so two slides in one are no link."""
        side = (worth > 0) - (worth < 0)
        if side != self.side:
            self.side, self.corner_m = side, 0.0

    def add(self, points: float, metres: float, dt: float, max_multiplier: int) -> None:
        """Take the points of a stretch of road, which may be none."""
        self.idle_s, self.linked_s = 0.0 if points else self.idle_s + dt, self.linked_s + dt
        if points:
            self.points += points
            if self.corner_m < LINK_M <= self.corner_m + metres and self.corners < max_multiplier:
                self.corners, self.linked_s = self.corners + 1, 0.0
            self.corner_m += metres

    def bank(self, time: float = 0.0) -> float:
        """End the chain, and return its value."""
        value = self.value
        if value:
            self.ended_at, self.ended_value, self.lost_to = time, value, ""
        self.points, self.corners = 0.0, 0
        return value

    def lose(self, reason: str, time: float) -> None:
        """End the chain for nothing."""
        if self.bank(time):
            self.lost_to = reason
