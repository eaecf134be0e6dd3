"""A brush for drawing structures, such as buildings, lit from the same side however they are rotated."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import cos, hypot, sin, tau
from random import Random
from typing import NamedTuple, cast

from racer.api import Color, Point
from racer.game.art.brush import SHADOW, SUN, Brush, lit

DARK = (34, 36, 42)
PAPER = (240, 238, 230)
WOOD = (150, 108, 66)
STEEL = (205, 211, 218)
RED = (214, 58, 48)
YELLOW = (250, 204, 60)
BLUE = (52, 120, 220)
ORANGE = (255, 132, 40)
GREEN = (44, 156, 110)
GLASS = (40, 56, 74)
SNOW = (240, 246, 252)
CONCRETE = (176, 176, 174)
TEAM_COLORS = (RED, YELLOW, BLUE, PAPER, ORANGE, GREEN)
HAIR = ((60, 42, 32), (226, 186, 140), (196, 150, 70), DARK, RED)
SHADE_OPACITY = 80


def ring(radii: Sequence[float], x: float = 0.0, y: float = 0.0, turn: float = 0.0) -> list[Point]:
    """Return the corners of a polygon around `(x, y)`, one at each distance in `radii`.

    The corners are at evenly spaced angles, starting from `turn` radians.
    """
    spokes = ((turn + tau * i / len(radii), radius) for i, radius in enumerate(radii))
    return [(x + reach * cos(angle), y + reach * sin(angle)) for angle, reach in spokes]


def corners(x: float, y: float, length: float, width: float) -> list[Point]:
    """Return the corners of a rectangle centred on `(x, y)`, in anticlockwise order."""
    return [(x + i * length / 2, y + j * width / 2) for i, j in ((-1, -1), (1, -1), (1, 1), (-1, 1))]


def translucent(color: Color, opacity: int) -> Color:
    """Return `color` with the alpha value `opacity`, from 0 to 255.

    Drawing in this colour replaces pixels instead of blending with them, so draw translucent shapes before
    the others.
    """
    return cast(Color, (*color, opacity))


class LitBrush:
    """A wrapper of `Brush` that shades shapes by the direction of the sun.

    `turn` is the angle in radians by which the finished image will be rotated, so that the shading can allow
    for it. All coordinates and sizes are multiplied by `scale`.
    """

    def __init__(self, brush: Brush, random: Random, scale: float = 1.0, turn: float = 0.0) -> None:
        self._brush = brush
        self._scale = scale
        self.random = random
        self.sun = (SUN[0] * cos(turn) + SUN[1] * sin(turn), SUN[1] * cos(turn) - SUN[0] * sin(turn))

    def shape(self, points: Sequence[Point], color: Color) -> None:
        """Draw a filled polygon."""
        self._brush.polygon([(x * self._scale, y * self._scale) for x, y in points], color)

    def disc(self, x: float, y: float, radius: float, color: Color) -> None:
        """Draw a filled circle."""
        self._brush.disc(x * self._scale, y * self._scale, radius * self._scale, color)

    def box(self, x: float, y: float, length: float, width: float, color: Color, corner: float = 0.0) -> None:
        """Draw a filled rectangle centred on `(x, y)`."""
        scale = self._scale
        self._brush.rect(x * scale, y * scale, length * scale, width * scale, color, corner * scale)

    def oval(self, x: float, y: float, along: float, across: float, color: Color) -> None:
        """Draw a filled ellipse, with the radius `along` in x and the radius `across` in y."""
        self.shape([(x + along * u, y + across * v) for u, v in ring([1.0] * 40)], color)

    def line(self, points: Sequence[Point], width: float, color: Color) -> None:
        """Draw a line through `points`, with round ends."""
        for (x0, y0), (x1, y1) in pairwise(points):
            k = width / 2 / max(1e-6, hypot(x1 - x0, y1 - y0))
            dx, dy = (y0 - y1) * k, (x1 - x0) * k
            self.shape(
                [(x0 + dx, y0 + dy), (x1 + dx, y1 + dy), (x1 - dx, y1 - dy), (x0 - dx, y0 - dy)], color
            )
        for x, y in points:
            self.disc(x, y, width / 2, color)

    def facing(self, color: Color, x: float, y: float, contrast: float = 0.3) -> Color:
        """Return `color` as the sun lights it on a slope that descends in the direction `(x, y)`."""
        toward = (x * self.sun[0] + y * self.sun[1]) / max(1e-6, hypot(x, y))
        return lit(color, contrast * toward * (0.6 if toward > 0 else 1.0))

    def facets(self, outline: list[Point], peak: Point, color: Color, contrast: float = 0.3) -> None:
        """Draw a pyramid from above: a triangle from each edge of `outline` to `peak`, shaded by the sun."""
        self.shape(outline, color)
        for start, end in zip(outline, outline[1:] + outline[:1], strict=True):
            self.shape([start, end, peak], self.facing(color, end[1] - start[1], start[0] - end[0], contrast))

    def dome(self, x: float, y: float, radius: float, color: Color) -> None:
        """Draw a ball, shaded in three flat tones."""
        for light, share, shift in ((-0.22, 1.0, 0.0), (0.0, 0.85, 0.14), (0.2, 0.42, 0.36)):
            shift *= radius
            self.disc(x + self.sun[0] * shift, y + self.sun[1] * shift, radius * share, lit(color, light))

    def block(self, x: float, y: float, length: float, width: float, color: Color, rise: float = 0.3) -> None:
        """Draw a raised box and its shadow, which is offset away from the sun by `rise`.

        The shadow is a darker `color`, so it looks right on a surface of about the same colour as the box.
        """
        self.box(x - self.sun[0] * rise, y - self.sun[1] * rise, length, width, lit(color, -0.55))
        self.box(x, y, length, width, color)

    def roof(
        self,
        x: float,
        y: float,
        length: float,
        width: float,
        color: Color,
        hip: float = 0.0,
        across: bool = False,
    ) -> None:
        """Draw a pitched roof with its ridge along x, or along y if `across` is true.

        `hip` is the length of the sloping part at each end, or 0 for gable ends.
        """

        def at(u: float, v: float) -> Point:
            return (x - v, y + u) if across else (x + u, y + v)

        def slope(u: float, v: float) -> Color:
            x_slope, y_slope = (-v, u) if across else (u, v)
            return self.facing(color, x_slope, y_slope, 0.36)

        end = length / 2
        eave = width / 2
        self.shape([at(*p) for p in corners(0, 0, length + 0.24, width + 0.24)], lit(color, -0.42))
        for side in (-1, 1):
            tone = slope(0, side)
            self.shape([at(-end, side * eave), at(end, side * eave), at(end, 0), at(-end, 0)], tone)
            for row in range(1, round(eave / 0.7)):
                self.line(
                    [at(0.1 - end, side * row * 0.7), at(end - 0.1, side * row * 0.7)], 0.07, lit(tone, -0.12)
                )
        if hip:
            for side in (-1, 1):
                triangle = [at(side * end, -eave), at(side * end, eave), at(side * (end - hip), 0)]
                self.shape(triangle, slope(side, 0))
        self.line([at(hip - end + 0.1, 0), at(end - hip - 0.1, 0)], 0.22, lit(color, 0.25))

    def cast_shadow(self, points: Sequence[Point], width: float) -> None:
        """Draw the shadow that a thin upright object, such as a pole, casts on the ground.

        `points` trace the object as (sideways offset, height) pairs. Call this before drawing anything else,
        because the shadow replaces the pixels under it.
        """
        x, y = self.sun
        self.line(
            [(-x * up + y * side, -y * up - x * side) for side, up in points],
            width,
            translucent(SHADOW, SHADE_OPACITY),
        )

    def person(self, x: float, y: float) -> None:
        """Draw a person's head and shoulders in random colours, facing along the y axis."""
        self.box(x, y, 0.66, 0.4, self.random.choice(TEAM_COLORS), 0.18)
        self.disc(x, y + 0.05, 0.17, self.random.choice(HAIR))


class StructurePainter(NamedTuple):
    """A structure's drawing function, size and colours.

    The function draws in metres, with the structure's length along x and its front facing positive y.
    """

    draw: Callable[[LitBrush, Color], None]
    length_m: float
    width_m: float
    shadow_m: float
    """Offset of the structure's shadow, in metres. 0 means that it has no shadow, or draws its own."""
    colors: tuple[Color, ...]
    reach_m: float = 0.0
    """How far the drawing extends from its centre, in metres, if it overhangs its length and width."""

    @property
    def radius(self) -> float:
        """Half the side of the structure's square image, in metres."""
        return max(self.length_m / 2, self.width_m / 2, self.reach_m)
