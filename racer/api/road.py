"""The road in front of a car, for plugins and programs that drive one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from racer.api.controls import Controls


@dataclass(frozen=True, slots=True)
class RoadPoint:
    """A point on the centre line of the road."""

    x: float
    """m east."""
    y: float
    """m north."""
    heading: float
    """rad, anticlockwise from east."""
    curvature: float
    """1/m, left positive."""
    left_m: float
    """The width of the road to its left."""
    right_m: float
    """And to its right."""
    surface: str
    """The id of the ground there."""
    grip_g: float = 1.0
    """The cornering that this car can hold on that ground."""


@dataclass(frozen=True, slots=True)
class TrafficCar:
    """Another car, as seen from the driver's own."""

    ahead_m: float
    """Along the driver's heading. It is negative for a car behind."""
    left_m: float
    """Across it."""
    speed: float
    """m/s, along the driver's heading."""


class RoadView(Protocol):
    """What a `RaceDriver` sees of the road, and the help that it may ask for."""

    def ahead(self, metres: float) -> RoadPoint:
        """The centre of the road that far ahead of the car, or behind it if negative.

        It leads through any joker that is due. On a level with no route it runs straight ahead.
        """

    def traffic(self, metres: float = 60.0) -> Sequence[TrafficCar]:
        """The cars within that distance that can be hit, nearest first."""

    def steer_for(self, curvature: float) -> float:
        """The `steer` that holds this car or hover craft on a path of that curvature (1/m, left positive)."""

    def autopilot(self) -> Controls:
        """A copy of the controls that the autopilot would give now."""
