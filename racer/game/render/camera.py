"""A camera that leads the car, as close as the road ahead allows. It has north up, or the car's heading."""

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

NEAR_PIXELS_PER_M, FAR_PIXELS_PER_M = 22.0, 7.0
"""The limits of the scale, in a 1280x720 window."""
AHEAD_S = 1.9
"""The camera is as close as it can be and still show this much of a straight road."""
MAX_LEAD = (0.28, 0.28)
"""The furthest that the car sits from the middle, as shares of the width and the height."""
LEAD_S = 0.8
ON_ROUTE_M = 30.0
"""The camera looks along the road for a car within half of this of it, and not at all beyond this."""
FOCAL_PIXELS = 900.0
"""In a 1280x720 window. The camera's height is this over the scale, which sets how far tall things lean."""
EYE = (0.5, 0.8)
"""The point of the view that the camera is straight above. It is low, so most things lean up the screen."""
SHAKE_PIXELS, SHAKE_RATES = 9.0, (61.0, 83.0)
"""At the hardest jolt; rad/s across and up."""
CLEARANCE = 70.0
"""Panel units between the car's middle and a panel."""
CLEAR_ROAD_S, PANEL_MARGIN = 2.25, 45.0
"""This much of the road ahead is kept this many panel units from the racing HUD."""
LEAD_RATE, TURN_RATE = 2.6, 3.5
ZOOM_OUT_RATE, ZOOM_IN_RATE = 2.0, 0.9
"""It pulls back sooner than it closes in, since the road ahead matters more."""
FOLLOWS_TRAVEL_AT = 12.0
"""m/s. Faster than this, heading-up goes mostly by the direction of travel, so that a slide shows as one."""

Numbers = TypeVar("Numbers", float, Floats)


def expected_course(pose: Pose, route: Route | None) -> Point:
    """A car's likely mean velocity over the next `AHEAD_S`: along the road, so far as it is following it."""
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
        self.keep_inside = 0.0
        """The same, from the left and the right."""
        self.keep_road_out_of: Sequence[Rect] = ()
        """Panels that it pulls back from, so that the road ahead ends short of them."""
        self.aside = 0.0
        """The share of the width by which the car is kept right of the middle, to be clear of a menu."""
        self._cos, self._sin = 1.0, 0.0
        self._lead = (0.0, 0.0)
        """Where the middle of the view is from the car, in pixels right and up."""
        self._closeness = 1.0
        """The scale, as a share of the nearest."""

    @property
    def size_factor(self) -> float:
        """The scale that makes a viewport of any size or shape show the same area of ground."""
        return sqrt(self.width * self.height / (1280 * 720))

    def follow(
        self, at: Point, velocity: Point, dt: float, heading: float = 0.0, course: Point | None = None
    ) -> None:
        """Move on by `dt`. The car is followed exactly; only the lead, the zoom and the turn are eased.

        It makes room for the `course`, which is the velocity unless given.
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
        """In pixels."""
        between_panels = max(0.1 * self.width, self.width / 2 - self.keep_inside - self._clearance)
        return min(MAX_LEAD[0] * self.width, between_panels), MAX_LEAD[1] * self.height

    def _update_scale(self, travel: Point, dt: float) -> None:
        """A wide view has more room ahead of a car that crosses it than of one that goes up or down it."""
        near = self.size_factor * NEAR_PIXELS_PER_M
        room = self.width / 2 + self._max_lead[0], self.height / 2 + self._max_lead[1]
        needed = AHEAD_S * near * (abs(travel[0] / room[0]) ** 3 + abs(travel[1] / room[1]) ** 3) ** (1 / 3)
        wanted = max(FAR_PIXELS_PER_M / NEAR_PIXELS_PER_M, 1 / max(1.0, needed, self._crowding(travel, near)))
        rate = ZOOM_OUT_RATE if wanted < self._closeness else ZOOM_IN_RATE
        self._closeness *= (wanted / self._closeness) ** (1 - exp(-rate * dt))
        self.scale = self.zoom * near * self._closeness

    def _crowding(self, travel: Point, near: float) -> float:
        """How many times too long the road ahead would be, at the scale `near`, to end short of a panel."""
        start = self.width / 2 - self._lead[0], self.height / 2 + self._lead[1]
        right, up = (CLEAR_ROAD_S * near * part for part in travel)
        end, margin = (start[0] + right, start[1] - up), 2 * PANEL_MARGIN * self.size_factor
        hits = (box.inflate(margin, margin).clipline(start, end) for box in self.keep_road_out_of)
        room = min((dist(start, hit[0]) for hit in hits if hit), default=inf)
        return hypot(right, up) / max(room, self.height / 2)

    def _update_lead(self, travel: Point, dt: float) -> None:
        right, up = (LEAD_S * self.scale * part for part in travel)
        over = max(1.0, hypot(right / self._max_lead[0], up / self._max_lead[1]))
        right, up, ease = right / over, up / over, 1 - exp(-LEAD_RATE * dt)
        if self.keep_below:
            up = max(up, self.keep_below - self.height / 2 + self._clearance)
        if self.aside:
            up *= 0.2
            right = 0.2 * right - self.aside * self.width
        lead_right, lead_up = self._lead
        self._lead = lead_right + (right - lead_right) * ease, lead_up + (up - lead_up) * ease

    def shake(self, jolt: float, time: float) -> None:
        """Displace the view that `follow` gave, by a `jolt` from 0 to 1."""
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

    def project_all(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """The pixels of many."""
        (left, top), c, s = self.project(0.0, 0.0), self.scale * self._cos, self.scale * self._sin
        right, down = left + x * c, top - y * c
        return (right + y * s, down + x * s) if s else (right, down)

    @property
    def eye(self) -> Point:
        """The pixel that tall things lean away from."""
        return EYE[0] * self.width, EYE[1] * self.height

    def from_eye(self, x: float, y: float) -> complex:
        """A world position's pixel from the `eye`. A `growth` scales it to that of a point above."""
        return complex(*self.project(x, y)) - complex(*self.eye)

    def growth(self, height_m: Numbers) -> Numbers:
        """How much larger a thing looks at a height than on the ground."""
        return 1 + height_m * (self.scale / (FOCAL_PIXELS * self.size_factor))

    def lifted(self, x: Numbers, y: Numbers, growth: Numbers) -> tuple[Numbers, Numbers]:
        """The pixel of what is above the ground at a pixel, at the height that has this `growth`."""
        eye_x, eye_y = self.eye
        return eye_x + (x - eye_x) * growth, eye_y + (y - eye_y) * growth

    def project_above(self, x: float, y: float, height_m: float) -> Point:
        """The pixel of a point above a world position."""
        return self.lifted(*self.project(x, y), self.growth(height_m))

    def shows(self, x: Floats, y: Floats, margin: Floats | float) -> NDArray[np.bool_]:
        """Which pixels are in the view, or within `margin` pixels of it."""
        across, down = self.width / 2, self.height / 2
        return np.asarray((np.abs(x - across) < across + margin) & (np.abs(y - down) < down + margin))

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
