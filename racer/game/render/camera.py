"""A camera that leads the car, and pulls back with speed. It has north up, or the car's heading."""

from math import cos, degrees, exp, hypot, sin, sqrt, tau

from racer.api import Box, Point, clamp

NEAR_PIXELS_PER_M, FAR_PIXELS_PER_M = 16.5, 8.8
"""At rest and at `FAR_SPEED`, in a 1280x720 window."""
FAR_SPEED = 45.0
LEAD_S = 0.75
MAX_LEAD = (0.17, 0.3)
"""The furthest that the car sits from the middle, as shares of the width and the height."""
MIN_UI_SCALE = 0.25
CLEARANCE_M = 9.0
LEAD_RATE, ZOOM_RATE, TURN_RATE = 2.2, 0.9, 3.5
FOLLOWS_TRAVEL_AT = 12.0
"""m/s. Faster than this, heading-up goes mostly by the direction of travel, so that a slide shows as one."""


def ui_scale(width: int, height: int) -> float:
    """Pixels in one panel unit."""
    return max(MIN_UI_SCALE, min(width / 1280, height / 720))


class Camera:
    """A view that follows a car, and projects metres to the pixels of a viewport."""

    def __init__(self) -> None:
        self.x = self.y = 0.0
        self.velocity: Point = (0.0, 0.0)
        self.width, self.height = 1280, 720
        self.scale = NEAR_PIXELS_PER_M
        """Pixels in a metre."""
        self.zoom = 1.0
        self.heading_up = False
        self.turn = 0.0
        """rad anticlockwise from north up."""
        self.keep_below = 0.0
        """Pixels from the top that panels cover, which the car must stay clear of."""
        self.aside = 0.0
        """The share of the width by which the car is kept right of the middle, to be clear of a menu."""
        self._cos, self._sin = 1.0, 0.0
        self._lead = (0.0, 0.0)
        self._pace = 0.0

    @property
    def size_factor(self) -> float:
        """The scale that makes a viewport of any size or shape show the same area of ground."""
        return sqrt(self.width * self.height / (1280 * 720))

    def follow(self, at: Point, velocity: Point, dt: float, heading: float = 0.0) -> None:
        """Move on by `dt`. The car is followed exactly; only the lead, the zoom and the turn are eased."""
        self.velocity = velocity
        self._pace += (clamp(hypot(*velocity) / FAR_SPEED) - self._pace) * (1 - exp(-ZOOM_RATE * dt))
        near = self.zoom * self.size_factor * NEAR_PIXELS_PER_M
        self.scale = near * (FAR_PIXELS_PER_M / NEAR_PIXELS_PER_M) ** self._pace
        self._update_turn(velocity, heading, dt)
        right, up = (LEAD_S * part for part in self._to_screen_axes(*velocity))
        over = self.scale * hypot(right / (MAX_LEAD[0] * self.width), up / (MAX_LEAD[1] * self.height))
        share, ease = 1 / max(1.0, over), 1 - exp(-LEAD_RATE * dt)
        if self.keep_below:
            up = max(up, ((self.keep_below - self.height / 2) / self.scale + CLEARANCE_M) / share)
        if self.aside:
            right = 0.3 * right - self.aside * self.width / self.scale / share
        lead_right, lead_up = self._lead
        self._lead = (
            lead_right + (right * share - lead_right) * ease,
            lead_up + (up * share - lead_up) * ease,
        )
        right, up = self._lead
        self.x, self.y = (
            at[0] + right * self._cos - up * self._sin,
            at[1] + right * self._sin + up * self._cos,
        )

    def _update_turn(self, velocity: Point, heading: float, dt: float) -> None:
        wanted = 0.0
        if self.heading_up:
            ahead = velocity[0] * cos(heading) + velocity[1] * sin(heading)
            side = velocity[1] * cos(heading) - velocity[0] * sin(heading)
            wanted = heading + 0.8 * side / max(FOLLOWS_TRAVEL_AT, hypot(ahead, side)) - tau / 4
        gap = (wanted - self.turn + tau / 2) % tau - tau / 2
        self.turn = (
            0.0 if not self.heading_up and abs(gap) < 0.002 else self.turn + gap * (1 - exp(-TURN_RATE * dt))
        )
        self._cos, self._sin = cos(self.turn), sin(self.turn)

    def _to_screen_axes(self, east: float, north: float) -> Point:
        """Rotate a world vector to the screen's right and up."""
        return east * self._cos + north * self._sin, north * self._cos - east * self._sin

    def project(self, x: float, y: float) -> Point:
        """The pixel of a world position."""
        east, north, c, s = (x - self.x) * self.scale, (y - self.y) * self.scale, self._cos, self._sin
        return 0.5 * self.width + east * c + north * s, 0.5 * self.height - north * c + east * s

    def box(self, x: float, y: float, width_m: float, height_m: float) -> Box:
        """The pixels of a rectangle centred on a world position."""
        px, py = self.project(x, y)
        width, height = width_m * self.scale, height_m * self.scale
        return px - width / 2, py - height / 2, width, height

    def degrees(self, heading: float) -> float:
        """How far clockwise to turn a picture that points right, so that it has `heading`."""
        return degrees(self.turn - heading)

    def sees(self, x: float, y: float, margin_m: float) -> bool:
        """Whether a position is in view, or within `margin_m` of it."""
        right, up = self._to_screen_axes(x - self.x, y - self.y)
        return (
            abs(right) - margin_m < self.width / 2 / self.scale
            and abs(up) - margin_m < self.height / 2 / self.scale
        )

    def bounds(self, margin_m: float = 0.0) -> tuple[float, float, float, float]:
        """West, south, east and north of what it sees."""
        right, up, c, s = (
            self.width / 2 / self.scale,
            self.height / 2 / self.scale,
            abs(self._cos),
            abs(self._sin),
        )
        east, north = right * c + up * s + margin_m, right * s + up * c + margin_m
        return self.x - east, self.y - north, self.x + east, self.y + north
