"""A camera that looks ahead of a car and zooms with its speed. Either north or the car's heading is up."""

from collections.abc import Sequence
from math import cos, degrees, dist, exp, hypot, inf, remainder, sin, sqrt, tau
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from pygame import Rect

from racer.api import Box, Point, clamp
from racer.replay.race_source import Pose
from racer.track.route import Route
from racer.track.spline import Floats

NEAR_PIXELS_PER_M = 22.0
"""The camera's scale when fully zoomed in, in pixels per metre, for a 1280x720 window."""
FAR_PIXELS_PER_M = 7.0
"""The camera's scale when fully zoomed out, in pixels per metre, for a 1280x720 window."""
AHEAD_S = 1.9
"""Length of straight road that the camera's zoom keeps in view ahead, in seconds of travel."""
MAX_LEAD = (0.28, 0.28)
"""Maximum distance of the car from the centre of the view, as fractions of the view's width and height."""
LEAD_S = 0.8
"""The centre of the view is this many seconds of travel ahead of the car, up to `MAX_LEAD`."""
ON_ROUTE_M = 30.0
"""Distance of the car from the route beyond which the camera ignores the road, in metres.

Within half of this distance, the camera looks ahead along the road's bends. Further out, it gradually changes
to looking along the car's direction of travel.
"""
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
CLEARANCE = 70.0
"""Minimum distance between the centre of the car and a HUD panel, in panel units."""
CLEAR_ROAD_S = 2.25
"""Length of the road ahead that the camera keeps clear of HUD panels, in seconds of travel."""
PANEL_MARGIN = 45.0
"""Minimum gap between the road ahead and a panel of the racing HUD, in panel units."""
# Each rate is that of an exponential approach to the target, in 1/s.
LEAD_RATE = 2.6
TURN_RATE = 3.5
# Zooming out is quicker than zooming in, since seeing the road ahead matters more.
ZOOM_OUT_RATE = 2.0
ZOOM_IN_RATE = 0.9
FOLLOWS_TRAVEL_AT = 12.0
"""Speed above which a rotating camera mostly follows the car's direction of travel, in m/s.

This applies to the heading-up camera. At lower speeds it mostly follows the way that the car points.
Following the direction of travel lets the player see the car turn sideways in a slide.
"""

Numbers = TypeVar("Numbers", float, Floats)


def expected_course(pose: Pose, route: Route | None) -> Point:
    """Return a car's likely mean velocity over the next `AHEAD_S` seconds, in m/s.

    The more closely the car is following the road, the more the result follows the road's bends.
    """
    if route is None:
        return pose.vx, pose.vy
    road = route.road
    x, y, heading = road.pose(pose.distance)
    along = pose.vx * cos(heading) + pose.vy * sin(heading)
    share = clamp(1.5 * along / max(1.0, hypot(pose.vx, pose.vy)))
    share *= clamp(2 - 2 * dist((x, y), pose[:2]) / ON_ROUTE_M)
    to_x, to_y, _ = road.pose(pose.distance + AHEAD_S * along)
    return (
        pose.vx + share * ((to_x - x) / AHEAD_S - pose.vx),
        pose.vy + share * ((to_y - y) / AHEAD_S - pose.vy),
    )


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
        self.keep_below = 0.0
        """Height in pixels that HUD panels cover at the top of the view. The car is kept below them."""
        self.keep_inside = 0.0
        """Width in pixels that HUD panels cover at each side of the view. The car is kept between them."""
        self.keep_road_out_of: Sequence[Rect] = ()
        """Screen rectangles of HUD panels. The camera zooms out until none covers the road ahead."""
        self.aside = 0.0
        """Shift of the car to the right, to clear a menu, as a fraction of the view's width."""
        self._cos, self._sin = 1.0, 0.0
        self._lead = (0.0, 0.0)
        """Offset from the car to the centre of the view, in pixels right and up."""
        self._closeness = 1.0
        """The current speed-dependent zoom, as a fraction of the fully zoomed-in scale."""

    @property
    def size_factor(self) -> float:
        """The size of the view relative to 1280x720: the square root of the ratio of their areas.

        The camera's scale is multiplied by this, so that a view of any size shows the same area of ground.
        """
        return sqrt(self.width * self.height / (1280 * 720))

    def follow(
        self, at: Point, velocity: Point, dt: float, heading: float = 0.0, course: Point | None = None
    ) -> None:
        """Advance the camera by `dt` seconds, to follow a car at the world position `at`.

        The view is centred ahead of the car, in the direction of `course`, a velocity that defaults to
        `velocity`. That look-ahead offset, the zoom and the rotation change smoothly, but the car's position
        is followed with no lag.
        """
        self.velocity = velocity
        self._update_turn(velocity, heading, dt)
        travel = self._to_screen_axes(*(course or velocity))
        self._update_scale(travel, dt)
        self._update_lead(travel, dt)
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

    def _update_scale(self, travel: Point, dt: float) -> None:
        """Zoom toward the closest scale that still shows the road ahead.

        A wide view has more room ahead of a car that moves sideways than of a car that moves up or down.
        """
        near = self.size_factor * NEAR_PIXELS_PER_M
        room = self.width / 2 + self._max_lead[0], self.height / 2 + self._max_lead[1]
        needed = AHEAD_S * near * (abs(travel[0] / room[0]) ** 3 + abs(travel[1] / room[1]) ** 3) ** (1 / 3)
        wanted = max(FAR_PIXELS_PER_M / NEAR_PIXELS_PER_M, 1 / max(1.0, needed, self._crowding(travel, near)))
        rate = ZOOM_OUT_RATE if wanted < self._closeness else ZOOM_IN_RATE
        self._closeness *= (wanted / self._closeness) ** (1 - exp(-rate * dt))
        self.scale = self.zoom * near * self._closeness

    def _crowding(self, travel: Point, near: float) -> float:
        """Return the factor by which to zoom out so that no HUD panel covers the road ahead.

        A result of 1 or less means that there is room already. `travel` is the car's velocity in m/s, right
        and up on the screen. `near` is the fully zoomed-in scale, in pixels per metre.
        """
        start = self.width / 2 - self._lead[0], self.height / 2 + self._lead[1]
        right, up = (CLEAR_ROAD_S * near * part for part in travel)
        end = (start[0] + right, start[1] - up)
        margin = 2 * PANEL_MARGIN * self.size_factor
        hits = (box.inflate(margin, margin).clipline(start, end) for box in self.keep_road_out_of)
        room = min((dist(start, hit[0]) for hit in hits if hit), default=inf)
        return hypot(right, up) / max(room, self.height / 2)

    def _update_lead(self, travel: Point, dt: float) -> None:
        right, up = (LEAD_S * self.scale * part for part in travel)
        excess = max(1.0, hypot(right / self._max_lead[0], up / self._max_lead[1]))
        right, up = right / excess, up / excess
        ease = 1 - exp(-LEAD_RATE * dt)
        if self.keep_below:
            up = max(up, self.keep_below - self.height / 2 + self._clearance)
        if self.aside:
            up *= 0.2
            right = 0.2 * right - self.aside * self.width
        lead_right, lead_up = self._lead
        self._lead = lead_right + (right - lead_right) * ease, lead_up + (up - lead_up) * ease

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
        c, s = self.scale * self._cos, self.scale * self._sin
        right = left + x * c
        down = top - y * c
        return (right + y * s, down + x * s) if s else (right, down)

    @property
    def eye(self) -> Point:
        """The pixel that the camera is directly above. Tall objects appear to lean away from this point."""
        return EYE[0] * self.width, EYE[1] * self.height

    def from_eye(self, x: float, y: float) -> complex:
        """Return the offset in pixels from `eye` to a world position, as a complex number.

        Multiplying the offset by `growth(height)` gives the offset of a point at that height.
        """
        return complex(*self.project(x, y)) - complex(*self.eye)

    def growth(self, height_m: Numbers) -> Numbers:
        """Return how many times larger an object looks at `height_m` than on the ground."""
        return 1 + height_m * (self.scale / (FOCAL_PIXELS * self.size_factor))

    def lifted(self, x: Numbers, y: Numbers, growth: Numbers) -> tuple[Numbers, Numbers]:
        """Return the pixel at which a point in the air appears, given the ground pixel (x, y) below it.

        `growth` is the result of `self.growth` for the point's height.
        """
        eye_x, eye_y = self.eye
        return eye_x + (x - eye_x) * growth, eye_y + (y - eye_y) * growth

    def project_above(self, x: float, y: float, height_m: float) -> Point:
        """Return the pixel of the point that is `height_m` above a world position."""
        return self.lifted(*self.project(x, y), self.growth(height_m))

    def shows(self, x: Floats, y: Floats, margin: Floats | float) -> NDArray[np.bool_]:
        """Return a mask of the pixels (x, y) that are in the view, or within `margin` pixels of the view."""
        across, down = self.width / 2, self.height / 2
        return np.asarray((np.abs(x - across) < across + margin) & (np.abs(y - down) < down + margin))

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
        right, up = self._to_screen_axes(x - self.x, y - self.y)
        return (
            abs(right) - margin_m < self.width / 2 / self.scale
            and abs(up) - margin_m < self.height / 2 / self.scale
        )

    def bounds(self, margin_m: float = 0.0) -> tuple[float, float, float, float]:
        """Return the west, south, east and north limits of the visible ground, in metres."""
        right, up = self.width / 2 / self.scale, self.height / 2 / self.scale
        c, s = abs(self._cos), abs(self._sin)
        east, north = right * c + up * s + margin_m, right * s + up * c + margin_m
        return self.x - east, self.y - north, self.x + east, self.y + north
