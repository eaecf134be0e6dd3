"""A camera that looks ahead of a car and zooms with its speed. Either north or the car's heading is up."""

from collections.abc import Sequence
from math import cos, degrees, exp, hypot, inf, remainder, sin, sqrt, tau
from typing import NamedTuple

from pygame import Rect

from racer.api import Box, Point, clamp
from racer.track.spline import Floats

NEAR_PIXELS_PER_M = 22.0
"""The camera's scale when fully zoomed in, in pixels per metre, for a 1280x720 window."""
FAR_PIXELS_PER_M = 6.8
"""The camera's scale when fully zoomed out, in pixels per metre, for a 1280x720 window."""
MAX_LEAD = (0.33, 0.37)
"""Maximum distance of the car from the centre of the view, as fractions of the view's width and height."""
LEAD_SHARE = 0.42
"""The centre of the view is this fraction of the way along the path ahead, up to `MAX_LEAD`."""
FOCAL_PIXELS = 900.0
"""The camera's focal length in a 1280x720 window, in pixels, which sets the perspective.

The camera's height in metres is the focal length divided by its scale in pixels per metre. The lower the
camera, the further trees and buildings appear to lean.
"""
EYE = (0.5, 0.8)
"""The point that the camera is directly above, as fractions of the view's width and height.

The point is low in the view, so that most tall things lean up the screen.
"""
SHAKE_PIXELS = 9.0
"""Amplitude of the camera shake for the hardest jolt, in pixels."""
SHAKE_RATES = (61.0, 83.0)
"""Angular frequencies of the horizontal and vertical camera shake, in rad/s."""
CLEARANCE = 50.0
"""Minimum distance between the centre of the car and a HUD panel, in panel units."""
ROAD_MARGIN = 14.0
"""Gap between the path ahead and a panel or the edge of the view, in panel units."""
MIN_ROOM = 0.36
"""Least half width of the oval that holds the path ahead, as a fraction of the view's width."""
# Each rate is that of an exponential approach to the target, in 1/s.
LEAD_RATE = 3.0
TURN_RATE = 3.5
# Zooming out is quicker than zooming in, since seeing the road ahead matters more.
ZOOM_OUT_RATE = 3.5
ZOOM_IN_RATE = 1.0
EASE_RATE = 4.5
"""Rate of a second approach that follows the lead and the zoom, so that neither starts with a jerk."""
FOLLOWS_TRAVEL_AT = 12.0
"""Speed above which a rotating camera mostly follows the car's direction of travel, in m/s.

This applies to the heading-up camera. At lower speeds it mostly follows the way that the car points.
Following the direction of travel lets the player see the car turn sideways in a slide.
"""


class _Oval(NamedTuple):
    """The part of a view that is clear of the HUD, in pixels. Its centre is `drop` below the view's."""

    half_width: float
    half_height: float
    drop: float

    def scale_to_fit(self, car: Point, offset: Point) -> float:
        """Return the largest scale that keeps a point inside the oval, in pixels per metre.

        `car` is in pixels from the centre of the view, and `offset` in metres from the car, right and up.
        """
        x, y = car[0] / self.half_width, (car[1] + self.drop) / self.half_height
        dx, dy = offset[0] / self.half_width, offset[1] / self.half_height
        # Solve |(x, y) + scale * (dx, dy)| = 1. A car outside the oval counts as being on its edge.
        square = dx * dx + dy * dy
        outward = x * dx + y * dy
        inside = max(0.0, 1 - x * x - y * y)
        return (sqrt(outward * outward + square * inside) - outward) / square if square else inf


def _approach(now: Point, target: Point, rate: float, dt: float) -> Point:
    share = 1 - exp(-rate * dt)
    return now[0] + share * (target[0] - now[0]), now[1] + share * (target[1] - now[1])


class Camera:
    """A view that follows a car, and projects metres to the pixels of a viewport."""

    def __init__(self) -> None:
        self.x = 0.0
        self.y = 0.0
        self.velocity: Point = (0.0, 0.0)
        self.width, self.height = 1280, 720
        self.scale = NEAR_PIXELS_PER_M
        """Number of pixels in a metre."""
        self.zoom = 1.0
        self.heading_up = False
        self.turn = 0.0
        """Rotation of the view anticlockwise from north up, in radians."""
        self.keep_above = 0.0
        """Height in pixels that a replay's timeline covers at the bottom of the view. The car stays above."""
        self.keep_below = 0.0
        """Height in pixels that HUD panels cover at the top of the view. The car and road stay below."""
        self.keep_inside = 0.0
        """Width in pixels that HUD panels cover at each side of the view. The car is kept between them."""
        self.keep_road_out_of: Sequence[Rect] = ()
        """Screen rectangles of HUD panels. The camera keeps the road ahead from going behind them."""
        self.aside = 0.0
        """Shift of the car to the right, to clear a menu, as a fraction of the view's width."""
        self._cos, self._sin = 1.0, 0.0
        self._lead = (0.0, 0.0)
        """Offset from the car to the centre of the view, in pixels right and up."""
        self._closeness = 1.0
        """The current speed-dependent zoom, as a fraction of the fully zoomed-in scale."""
        self._uneased_lead = self._lead
        self._uneased_closeness = self._closeness
        self._wanted_closeness = self._closeness

    @property
    def size_factor(self) -> float:
        """The size of the view relative to 1280x720: the square root of the ratio of their areas.

        The camera's scale is multiplied by this, so that a view of any size shows the same area of ground.
        """
        return sqrt(self.width * self.height / (1280 * 720))

    @property
    def farthest_scale(self) -> float:
        """The scale when the camera is fully zoomed out, in pixels per metre."""
        return self.zoom * self._near_scale * FAR_PIXELS_PER_M / NEAR_PIXELS_PER_M

    @property
    def target_scale(self) -> float:
        """The scale that the camera is zooming out to, or else its present scale, in pixels per metre."""
        return self.scale * min(1.0, self._wanted_closeness / self._closeness)

    def follow(
        self, at: Point, velocity: Point, dt: float, heading: float = 0.0, path: Sequence[Point] = ()
    ) -> None:
        """Advance the camera by `dt` seconds, to follow a car at the world position `at`.

        The view shifts and zooms to show `path`, whose points are in metres east and north of the car. The
        shift, the zoom and the rotation change smoothly, but the car's position is followed with no lag.
        """
        self.velocity = velocity
        self._update_turn(velocity, heading, dt)
        ahead = [self._to_screen_axes(*point) for point in path]
        lead = self._wanted_lead(ahead)
        self._update_scale(ahead, lead, dt)
        if self.aside:
            lead = 0.2 * lead[0] - self.aside * self.width, 0.2 * lead[1]
        self._uneased_lead = _approach(self._uneased_lead, lead, LEAD_RATE, dt)
        self._lead = _approach(self._lead, self._uneased_lead, EASE_RATE, dt)
        right, up = (part / self.scale for part in self._lead)
        self.x, self.y = (
            at[0] + right * self._cos - up * self._sin,
            at[1] + right * self._sin + up * self._cos,
        )

    @property
    def _clearance(self) -> float:
        return CLEARANCE * self.size_factor

    @property
    def _max_lead(self) -> Point:
        """Maximum horizontal and vertical distance of the car from the centre of the view, in pixels."""
        between_panels = max(0.1 * self.width, self.width / 2 - self.keep_inside - self._clearance)
        return min(MAX_LEAD[0] * self.width, between_panels), MAX_LEAD[1] * self.height

    @property
    def _near_scale(self) -> float:
        return self.size_factor * NEAR_PIXELS_PER_M

    def _wanted_lead(self, ahead: Sequence[Point]) -> Point:
        """Return the offset from the car to the centre of the view that best shows `ahead`, in pixels."""
        rights, ups = zip((0.0, 0.0), *ahead, strict=True)
        right = LEAD_SHARE * self._near_scale * (min(rights) + max(rights))
        up = LEAD_SHARE * self._near_scale * (min(ups) + max(ups))
        max_right, max_up = self._max_lead
        covered = self.keep_below if up < 0 else self.keep_above
        max_up = max(1.0, min(max_up, self.height / 2 - covered - self._clearance))
        excess = max(1.0, hypot(right / max_right, up / max_up))
        return right / excess, max(up / excess, self.keep_below + self._clearance - self.height / 2)

    def _clear_oval(self) -> _Oval:
        """Return an oval that fills the view below `keep_below`, narrowed to pass between the panels."""
        margin = ROAD_MARGIN * self.size_factor
        drop = self.keep_below / 2
        half_height = max(1.0, self.height / 2 - drop - margin)
        half_width = self.width / 2 - margin
        middle_x, middle_y = self.width / 2, self.height / 2 + drop
        for box in self.keep_road_out_of:
            across = max(box.left - middle_x, middle_x - box.right) - margin
            down = max(0.0, box.top - middle_y, middle_y - box.bottom) / half_height
            if down < 1:
                half_width = min(half_width, across / sqrt(1 - down * down))
        return _Oval(max(half_width, MIN_ROOM * self.width), half_height, drop)

    def _update_scale(self, ahead: Sequence[Point], lead: Point, dt: float) -> None:
        """Zoom toward the closest scale that shows the points `ahead` once the view has shifted by `lead`."""
        oval = self._clear_oval()
        fitting = min((oval.scale_to_fit((-lead[0], -lead[1]), point) for point in ahead), default=inf)
        wanted = clamp(fitting / self._near_scale, FAR_PIXELS_PER_M / NEAR_PIXELS_PER_M)
        self._wanted_closeness = wanted
        rate = ZOOM_OUT_RATE if wanted < self._uneased_closeness else ZOOM_IN_RATE
        self._uneased_closeness *= (wanted / self._uneased_closeness) ** (1 - exp(-rate * dt))
        self._closeness *= (self._uneased_closeness / self._closeness) ** (1 - exp(-EASE_RATE * dt))
        self.scale = self.zoom * self._near_scale * self._closeness

    def shake(self, jolt: float, time: float) -> None:
        """Shake the camera, after a call to `follow`. `jolt` is the strength, from 0 to 1."""
        reach = jolt * SHAKE_PIXELS * self.size_factor / self.scale
        self.x += reach * sin(SHAKE_RATES[0] * time)
        self.y += reach * cos(SHAKE_RATES[1] * time)

    def _update_turn(self, velocity: Point, heading: float, dt: float) -> None:
        wanted = 0.0
        if self.heading_up:
            ahead = velocity[0] * cos(heading) + velocity[1] * sin(heading)
            side = velocity[1] * cos(heading) - velocity[0] * sin(heading)
            wanted = heading + 0.8 * side / max(FOLLOWS_TRAVEL_AT, hypot(ahead, side)) - tau / 4
        gap = remainder(wanted - self.turn, tau)
        if not self.heading_up and abs(gap) < 0.002:
            self.turn = 0.0
        else:
            self.turn += gap * (1 - exp(-TURN_RATE * dt))
        self._cos, self._sin = cos(self.turn), sin(self.turn)

    def _to_screen_axes(self, east: float, north: float) -> Point:
        """Return a world vector's components along the screen's right and up directions."""
        return east * self._cos + north * self._sin, north * self._cos - east * self._sin

    def project(self, x: float, y: float) -> Point:
        """Return the pixel at which a world position appears."""
        east, north = (x - self.x) * self.scale, (y - self.y) * self.scale
        c, s = self._cos, self._sin
        return 0.5 * self.width + east * c + north * s, 0.5 * self.height - north * c + east * s

    def project_all(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """Return the pixels at which many world positions appear, as an x array and a y array."""
        left, top = self.project(0.0, 0.0)
        c, s = self.east
        right = left + x * c
        down = top - y * c
        return (right + y * s, down + x * s) if s else (right, down)

    @property
    def east(self) -> Point:
        """The distance that a metre eastwards covers, in pixels right and down."""
        return self.scale * self._cos, self.scale * self._sin

    @property
    def eye(self) -> Point:
        """The pixel that the camera is directly above. Tall objects appear to lean away from this point."""
        return EYE[0] * self.width, EYE[1] * self.height

    def from_eye(self, x: float, y: float) -> complex:
        """Return the offset in pixels from `eye` to a world position, as a complex number.

        Multiplying the offset by `growth(height)` gives the offset of a point at that height.
        """
        return complex(*self.project(x, y)) - complex(*self.eye)

    def growth(self, height_m: float) -> float:
        """Return how many times larger an object looks at `height_m` than on the ground."""
        return 1 + height_m * (self.scale / (FOCAL_PIXELS * self.size_factor))

    def project_above(self, x: float, y: float, height_m: float) -> Point:
        """Return the pixel of the point that is `height_m` above a world position."""
        at = complex(*self.eye) + self.from_eye(x, y) * self.growth(height_m)
        return at.real, at.imag

    def box(self, x: float, y: float, width_m: float, height_m: float) -> Box:
        """Return the box, in pixels, of a rectangle that is centred on a world position."""
        px, py = self.project(x, y)
        width, height = width_m * self.scale, height_m * self.scale
        return px - width / 2, py - height / 2, width, height

    def degrees(self, heading: float) -> float:
        """Return the clockwise rotation in degrees that makes a right-pointing image face `heading`."""
        return degrees(self.turn - heading)

    def sees(self, x: float, y: float, margin_m: float) -> bool:
        """Return whether a world position is in the view, or within `margin_m` of the view."""
        right, up = x - self.x, y - self.y
        if self.turn:
            right, up = self._to_screen_axes(right, up)
        across = 2.0 * self.scale
        return across * (abs(right) - margin_m) < self.width and across * (abs(up) - margin_m) < self.height

    def bounds(self, margin_m: float = 0.0) -> tuple[float, float, float, float]:
        """Return the west, south, east and north limits of the visible ground, in metres."""
        right, up = self.width / 2 / self.scale, self.height / 2 / self.scale
        c, s = abs(self._cos), abs(self._sin)
        east, north = right * c + up * s + margin_m, right * s + up * c + margin_m
        return self.x - east, self.y - north, self.x + east, self.y + north
