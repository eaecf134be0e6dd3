"""Car sprites, seen from above with the nose to the right."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product
from pathlib import Path

import pygame
from pydantic import Field
from shapely import Polygon, box
from shapely.affinity import translate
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
_TAIL = (186, 26, 30)
_BRAKING = (255, 70, 50)
_INK = (12, 14, 20)
OUTLINE_M = 0.06
"""Width of the dark outline around a car sprite, in metres.

The outline, and a pale line inside it, make the car stand out.
"""
TAIL_LAMP_M = 0.15
"""Depth of a tail lamp, from the back of the car, in metres. A wing always ends ahead of the lamps."""
_HALF_WIDTH = 0.47
"""The fraction of a car's width that one unit across its shape stands for."""

_Half = list[list[float]]


class CarShape(Schema):
    """One body shape. car_shapes.toml describes the keys."""

    outline: _Half
    cabin: list[float]
    round: float
    wing: list[float]
    tail_lamps: list[float]
    lamps: _Half = Field([])
    spot_lamps: _Half = Field([])
    trim: list[_Half] = Field([])
    vents: list[_Half] = Field([])
    roof_vents: list[_Half] = Field([])


class _ShapesFile(Schema):
    shapes: dict[str, CarShape]


@cache
def _shapes() -> dict[str, CarShape]:
    return TomlDocument.read(Path(__file__).with_name("car_shapes.toml")).parse(_ShapesFile).shapes


def _shape(name: str) -> CarShape:
    return _shapes().get(name, _shapes()["coupe"])


def _in_metres(points: Iterable[Sequence[float]], length_m: float, width_m: float) -> list[Point]:
    return [(x * length_m / 2, y * width_m * _HALF_WIDTH) for x, y in points]


def _mirrored_shape(
    half: Sequence[Sequence[float]], length_m: float, width_m: float, radius: float
) -> BaseGeometry:
    """Return a symmetric shape in metres, made by mirroring the points `half` of its left outline.

    The points run from -1 to 1 along and across the car. The corners are rounded to `radius` metres.
    """
    points = _in_metres([*half, *((x, -y) for x, y in reversed(half))], length_m, width_m)
    return Polygon(points).buffer(-radius).buffer(radius, quad_segs=4)


@lru_cache(maxsize=64)
def tail_lamp(shape: str, length_m: float, width_m: float) -> Point:
    """Return the middle of a car's left tail lamp, in metres ahead and left of the body's centre."""
    outline = _shape(shape).outline
    inner, outer = _shape(shape).tail_lamps
    tail = _mirrored_shape(outline, length_m, width_m, _shape(shape).round).bounds[0]
    return tail + TAIL_LAMP_M / 2, (inner + outer) / 2 * width_m * _HALF_WIDTH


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
    painter.paint_mirrors()
    painter.paint_cabin()
    painter.paint_headlamps()
    if look.wing:
        painter.paint_wing()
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
        shape = _shape(look.shape)
        self._shape = shape
        self._pattern = livery_pattern(look.livery, length, width)
        self._shell = self._mirrored(*shape.outline, radius=shape.round)
        self._wing_size = look.wing

    def _metres(self, points: Iterable[Sequence[float]]) -> list[Point]:
        return _in_metres(points, self._body.length_m, self._body.width_m)

    def _mirrored(self, *half: Sequence[float], radius: float = 0.0) -> BaseGeometry:
        return _mirrored_shape(half, self._body.length_m, self._body.width_m, radius)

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

    def paint_mirrors(self) -> None:
        """Paint the door mirrors, beside the foot of the windscreen."""
        foot, *_, side = self._shape.cabin
        corners = [
            (foot - 0.1, side),
            (foot - 0.16, side + 0.36),
            (foot - 0.22, side + 0.35),
            (foot - 0.19, side),
        ]
        for flip in (-1, 1):
            mirror = Polygon(self._metres((x, flip * y) for x, y in corners))
            self.brush.area(mirror.buffer(0.025, quad_segs=1), _INK)
            self.brush.area(mirror.buffer(-0.015), self._color)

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
        for piece in self._shape.roof_vents:
            self.brush.pair(self._metres(piece), _CARBON)

    def paint_wing(self) -> None:
        """Paint the rear wing: its shadow, its swept blade, its end plates and its struts."""
        brush = self.brush
        edge, chord, span = self._shape.wing
        chord *= 0.5 + 0.5 * self._wing_size
        span *= 0.8 + 0.2 * self._wing_size
        back = edge - chord
        tip = edge - 0.25 * chord
        blade = self._mirrored(
            (edge, 0.3 * span), (tip, span), (back, span), (back + 0.12 * chord, 0.3 * span)
        )
        self._paint_livery(translate(blade, -0.16) & self._shell.buffer(-0.04), -0.55)
        brush.area(blade.buffer(0.035, quad_segs=2), _INK)
        brush.area(blade, lit(self._accent, -0.25))
        brush.area(blade & translate(blade, 0.11), self._accent)
        brush.area(blade - translate(blade, -0.07), mix(self._accent, WHITE, 0.4))
        plate = (tip + 0.04, span - 0.05), (tip + 0.04, span + 0.05), (back, span + 0.08), (back, span - 0.06)
        brush.pair(self._metres(plate), _INK)
        strut = (
            (edge + 0.05, 0.26),
            (edge + 0.05, 0.32),
            (edge - 0.4 * chord, 0.32),
            (edge - 0.4 * chord, 0.26),
        )
        brush.pair(self._metres(strut), _CARBON)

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
        """Paint the tail lights, which are brighter when `braking`."""
        tail = self._shell.bounds[0]
        inner, outer = (y * self._body.width_m * _HALF_WIDTH for y in self._shape.tail_lamps)
        for side in (-1, 1):
            lamp = self._shell.buffer(0.03) & box(tail - 1, side * inner, tail + TAIL_LAMP_M, side * outer)
            self.brush.area(lamp.buffer(0.03, quad_segs=1), _INK)
            self.brush.area(lamp.buffer(0.03) if braking else lamp, _BRAKING if braking else _TAIL)
