"""Car sprites, seen from above with the nose to the right."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path

import pygame
from pydantic import Field
from shapely import Polygon, box
from shapely.geometry.base import BaseGeometry

from racer.api import Point
from racer.files.schema import Schema
from racer.files.toml_document import TomlDocument
from racer.game.art.brush import WHITE, Brush, lit, mix, shadow_of
from racer.game.art.livery_patterns import livery_pattern
from racer.track.surfaces import rgb
from racer.vehicle.car_schema import BodySpec, CarAppearance

TYRE_M = (0.72, 0.34)
_GLASS = (28, 40, 56)
_GLINT = (84, 116, 146)
_CARBON = (30, 32, 37)
_TYRE = (20, 21, 24)
_LAMP = (255, 246, 200)
_TAIL = (150, 24, 26)
_BRAKING = (255, 70, 50)
_INK = (12, 14, 20)
OUTLINE_M = 0.06
"""Width of the dark outline around a car sprite, in metres.

The outline, and a pale line inside it, make the car stand out.
"""

_Half = list[list[float]]


class CarShape(Schema):
    """One body shape. car_shapes.toml describes the keys."""

    outline: _Half
    cabin: list[float]
    round: float
    wing: list[float]
    lamps: _Half = Field([])
    spot_lamps: _Half = Field([])
    trim: list[_Half] = Field([])
    vents: list[_Half] = Field([])


class _ShapesFile(Schema):
    shapes: dict[str, CarShape]


@cache
def _shapes() -> dict[str, CarShape]:
    return TomlDocument.read(Path(__file__).with_name("car_shapes.toml")).parse(_ShapesFile).shapes


@dataclass(frozen=True)
class CarImages:
    """A car's images: the body with its brake lights off and on, its shadow, and one tyre."""

    body: pygame.Surface
    braking: pygame.Surface
    shadow: pygame.Surface
    tyre: pygame.Surface


def paint_car(body: BodySpec, look: CarAppearance, pixels_per_m: float) -> CarImages:
    """Return the images of a car with the size of `body`, and the shape and colours of `look`."""
    image = _body(body, look, pixels_per_m, braking=False)
    tyre = Brush(TYRE_M[0] + 0.1, TYRE_M[1] + 0.1, pixels_per_m)
    tyre.rect(0, 0, *TYRE_M, _TYRE, 0.09)
    tyre.rect(0, 0, TYRE_M[0] * 0.5, TYRE_M[1] * 0.7, (50, 52, 58), 0.04)
    shadow = shadow_of(image, max(1, round(0.1 * pixels_per_m)), 120)
    return CarImages(image, _body(body, look, pixels_per_m, braking=True), shadow, tyre.finish())


def _body(body: BodySpec, look: CarAppearance, pixels_per_m: float, braking: bool) -> pygame.Surface:
    painter = _BodyPainter(body, look, pixels_per_m)
    painter.paint_shell()
    painter.paint_cabin()
    painter.paint_wing()
    painter.paint_headlamps()
    painter.paint_tail_lights(braking)
    return painter.brush.finish()


class _BodyPainter:
    """Paints the layers of a car's body. Shape coordinates run from -1 to 1 along and across the car."""

    def __init__(self, body: BodySpec, look: CarAppearance, pixels_per_m: float) -> None:
        self._body = body
        self._color = rgb(look.color)
        self._accent = rgb(look.accent)
        length, width = body.length_m, body.width_m
        # Some shapes overhang by a share of their size.
        self.brush = Brush(1.17 * length + 2 * OUTLINE_M, 1.3 * width + 2 * OUTLINE_M, pixels_per_m)
        shape = _shapes().get(look.shape, _shapes()["coupe"])
        self._shape = shape
        self._pattern = livery_pattern(look.livery, length, width)
        self._shell = self._mirrored(*shape.outline, radius=shape.round)
        edge, chord, span = shape.wing
        chord = chord * (0.4 + 0.6 * look.wing)
        span = span * (0.7 + 0.3 * look.wing)
        self._wing = self._mirrored((edge, span), (edge - chord, span)) if look.wing else Polygon()

    def _metres(self, points: Iterable[Sequence[float]]) -> list[Point]:
        return [(x * self._body.length_m / 2, y * self._body.width_m * 0.47) for x, y in points]

    def _mirrored(self, *half: Sequence[float], radius: float = 0.0) -> BaseGeometry:
        """Return a symmetric shape in metres, made by mirroring the points `half` of its left outline.

        The points run from -1 to 1 along and across the car. The corners are rounded to `radius` metres.
        """
        points = self._metres([*half, *((x, -y) for x, y in reversed(half))])
        return Polygon(points).buffer(-radius).buffer(radius, quad_segs=4)

    def _paint_livery(self, area: BaseGeometry, light: float) -> None:
        for part, base in ((area, self._color), (area & self._pattern, self._accent)):
            self.brush.area(part, mix(base, WHITE, light) if light > 0 else lit(base, light))

    def paint_shell(self) -> None:
        """Paint the rear tyres, the trim, the bodywork and its vents."""
        brush = self.brush
        body = self._body
        shell = self._shell
        for side in (-1, 1):
            brush.rect(-body.wheelbase_m / 2, side * (body.width_m / 2 - 0.2), *TYRE_M, _TYRE, 0.09)
        for piece in self._shape.trim:
            brush.pair(self._metres(piece), _CARBON)
        brush.area(shell.buffer(OUTLINE_M, quad_segs=2), _INK)
        self._paint_livery(shell, 0.3)
        self._paint_livery(shell.buffer(-0.04), -0.22)
        self._paint_livery(shell.buffer(-0.14), 0.0)
        for piece in self._shape.vents:
            brush.pair(self._metres(piece), _CARBON)

    def paint_cabin(self) -> None:
        """Paint the glass, a glint on the windscreen, and the roof."""
        foot, top, back, boot, side = self._shape.cabin
        roof = side - 0.14
        glass = (foot + 0.05, 0.3), (foot - 0.02, side), (boot + 0.06, side), (boot, 0.4)
        glint = (foot + 0.01, 0.3), (foot - 0.04, roof), (top + 0.03, 0.36), (top + 0.04, 0.05)
        panel = (top + 0.03, 0.25), (top, roof), (back, roof), (back - 0.02, 0.3)
        self.brush.area(self._mirrored(*glass, radius=0.1) & self._shell.buffer(-0.07), _GLASS)
        self.brush.polygon(self._metres(glint), _GLINT)
        self._paint_livery(self._mirrored(*panel, radius=0.08), 0.1)

    def paint_wing(self) -> None:
        """Paint the rear wing, if there is one."""
        self.brush.area(self._wing.buffer(OUTLINE_M, quad_segs=2), _INK)
        self.brush.area(self._wing.buffer(-0.02), self._accent)

    def paint_headlamps(self) -> None:
        """Paint the headlamps, and any spot lamps."""
        for (x, y), side in product(self._shape.lamps, (-1, 1)):
            lens = [(x + 0.07, y - 0.2), (x + 0.04, y + 0.2), (x - 0.1, y + 0.34), (x - 0.02, y - 0.14)]
            lamp = Polygon(self._metres((a, side * b) for a, b in lens)) & self._shell.buffer(-0.03)
            self.brush.area(lamp.buffer(0.03, quad_segs=1), _INK)
            self.brush.area(lamp, _LAMP)
        for (x, y), side in product(self._metres(self._shape.spot_lamps), (-1, 1)):
            self.brush.disc(x, side * y, 0.17, _INK)
            self.brush.disc(x, side * y, 0.13, _LAMP)

    def paint_tail_lights(self, braking: bool) -> None:
        """Paint the tail lights. When `braking`, the lights are larger and show through any wing."""
        length = self._body.length_m
        width = self._body.width_m
        shell = self._shell
        depth = 0.3 if braking else 0.14
        lights = shell.buffer(0.03) & box(-length, -width, shell.bounds[0] + depth, width)
        for side in (-1, 1):
            half = lights & box(-length, side * 0.07 * width, 0, side * width)
            if braking:
                self.brush.area(half, _BRAKING)
            else:
                self.brush.area(half - self._wing.buffer(OUTLINE_M), _TAIL)
