"""A north-up camera that leads the car, and pulls back with speed."""

from math import exp, hypot, sqrt

from racer.api import Box, Point, clamp

NEAR_PIXELS_PER_M, FAR_PIXELS_PER_M = 16.5, 8.8
"""At rest and at `FAR_SPEED`, in a 1280x720 window."""
FAR_SPEED = 45.0
LEAD_S = 0.75
MOST_LEAD = (0.2, 0.3)
"""The furthest that the car sits from the middle, as shares of the width and the height."""
CLEARANCE_M = 9.0
LEAD_RATE, ZOOM_RATE = 2.2, 0.9


def ui_scale(width: int, height: int) -> float:
    """Pixels in one panel unit."""
    return min(width / 1280, height / 720)


class Camera:
    """Turns metres into the pixels of a viewport."""

    def __init__(self) -> None:
        self.x = self.y = 0.0
        self.width, self.height = 1280, 720
        self.scale = NEAR_PIXELS_PER_M
        """Pixels in a metre."""
        self.keep_below = 0.0
        """Pixels from the top that panels cover, which the car must stay clear of."""
        self._lead = (0.0, 0.0)
        self._pace = 0.0

    @property
    def size_factor(self) -> float:
        """Any shape of viewport shows the same area of ground."""
        return sqrt(self.width * self.height / (1280 * 720))

    def follow(self, at: Point, velocity: Point, dt: float) -> None:
        """Move on by `dt`. The car is followed exactly; only the lead and the zoom are eased."""
        self._pace += (clamp(hypot(*velocity) / FAR_SPEED) - self._pace) * (1 - exp(-ZOOM_RATE * dt))
        self.scale = (
            self.size_factor * NEAR_PIXELS_PER_M * (FAR_PIXELS_PER_M / NEAR_PIXELS_PER_M) ** self._pace
        )
        east, north = velocity[0] * LEAD_S, velocity[1] * LEAD_S
        over = self.scale * hypot(east / (MOST_LEAD[0] * self.width), north / (MOST_LEAD[1] * self.height))
        share, ease = 1 / max(1.0, over), 1 - exp(-LEAD_RATE * dt)
        if self.keep_below:
            north = max(north, ((self.keep_below - self.height / 2) / self.scale + CLEARANCE_M) / share)
        lead_east, lead_north = self._lead
        self._lead = (
            lead_east + (east * share - lead_east) * ease,
            lead_north + (north * share - lead_north) * ease,
        )
        self.x, self.y = at[0] + self._lead[0], at[1] + self._lead[1]

    def project(self, x: float, y: float) -> Point:
        """A place on the map, in pixels."""
        return self.width / 2 + (x - self.x) * self.scale, self.height / 2 - (y - self.y) * self.scale

    def box(self, x: float, y: float, width_m: float, height_m: float) -> Box:
        """The pixels of a rectangle about a place."""
        px, py = self.project(x, y)
        width, height = width_m * self.scale, height_m * self.scale
        return px - width / 2, py - height / 2, width, height

    def bounds(self, margin_m: float = 0.0) -> tuple[float, float, float, float]:
        """West, south, east and north of what it sees."""
        across, up = self.width / 2 / self.scale + margin_m, self.height / 2 / self.scale + margin_m
        return self.x - across, self.y - up, self.x + across, self.y + up
