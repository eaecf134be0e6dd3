"""The road in front of a car, for plugins and programs that drive one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from racer.api.controls import Controls


@dataclass(frozen=True, slots=True)
class RoadPoint:
    """A point on the centre line of the road."""

    x: float
    """Position east, in metres."""
    y: float
    """Position north, in metres."""
    heading: float
    """The road's direction in radians, anticlockwise from east."""
    curvature: float
    """The road's curvature in 1/m, positive for a left turn."""
    left_m: float
    """Distance from the centre line to the road's left edge, in metres."""
    right_m: float
    """Distance from the centre line to the road's right edge, in metres."""
    surface: str
    """The id of the ground surface at this point."""
    grip_g: float = 1.0
    """The maximum sideways acceleration of the car on this point's surface, in g."""


@dataclass(frozen=True, slots=True)
class TrafficCar:
    """Another car, as seen from the driver's car."""

    ahead_m: float
    """The other car's distance ahead along the driver's heading, in metres. Negative for a car behind."""
    left_m: float
    """The other car's distance to the left of the driver's heading, in metres."""
    speed: float
    """The other car's speed along the driver's heading, in m/s."""


class RoadView(Protocol):
    """A `RaceDriver`'s view of the road and the traffic, with helpers for steering."""

    def ahead(self, metres: float) -> RoadPoint:
        """Return the point on the road's centre line `metres` ahead of the car, or behind if negative.

        The centre line follows any compulsory detour (joker branch) that the car must still take. On a level
        with no route, it runs straight ahead of the car.
        """

    def traffic(self, metres: float = 60.0) -> Sequence[TrafficCar]:
        """Return the cars within `metres` that this car can collide with, nearest first."""

    def steer_for(self, curvature: float) -> float:
        """Return the `steer` value that keeps the vehicle on a path of `curvature` (1/m, left positive)."""

    def autopilot(self) -> Controls:
        """Return a copy of the controls that the autopilot would give now."""
