"""What an overlay can read about two laps that the player is comparing."""

from collections.abc import Sequence
from typing import Literal, Protocol

from racer.api.canvas import Point


class ComparedLaps(Protocol):
    """Two laps of one level, A and B, aligned by distance in metres from the start line.

    An overlay draws lap A's frames. They have two more channels: `lap_distance`, the furthest that the car
    has got, and `time_lost`, the seconds that A has lost to B up to there. A gain is negative.
    """

    @property
    def length_m(self) -> float:
        """The length of the lap, in metres."""

    @property
    def corners(self) -> Sequence[tuple[str, float, float]]:
        """Each section of the lap as (label, start, end), such as `("T3", 210.0, 295.0)`."""

    @property
    def looped(self) -> Point | None:
        """The start and end of the section that is being looped, or None."""

    @property
    def speed_unit(self) -> tuple[str, float]:
        """The unit in which the player reads speeds, and one m/s in that unit, such as `("km/h", 3.6)`."""

    def line(self, lap: Literal["a", "b"], channel: str) -> Sequence[Point]:
        """Return a channel's (distance, value) points in order. It is empty if the lap lacks the channel."""

    def ghost_distance(self, time: float) -> float:
        """Return how far B's ghost has got when A is `time` seconds into its lap, in metres."""

    def go_to(self, distance: float) -> None:
        """Pause, and move the cursor to a distance."""
