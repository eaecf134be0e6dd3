"""Car sprites, seen from above with the nose to the right."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pygame
from pydantic import Field
from shapely import Polygon, box
from shapely.geometry.base import BaseGeometry

from racer.api import Color, Point
from racer.files.schema import Schema
from racer.files.toml_document import TomlDocument
from racer.game.art.brush import WHITE, Brush, lit, mix, shadow_of
from racer.game.art.livery_patterns import livery_pattern
from racer.track.surfaces import rgb
from racer.vehicle.car_schema_and_defaults import BodySpec, CarAppearance

TYRE_M = (0.72, 0.34)
_GLASS, _GLINT = (28, 40, 56), (84, 116, 146)
_CARBON, _TYRE = (30, 32, 37), (20, 21, 24)
_LAMP, _TAIL, _BRAKING = (255, 246, 200), (150, 24, 26), (255, 70, 50)
_INK = (12, 14, 20)
OUTLINE_M = 0.06
"""A dark line round the car, and a pale one inside it, set it off from any ground."""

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
    """Paint a body in the colours of `look`."""
    image = _body(body, look, pixels_per_m, _TAIL)
    tyre = Brush(TYRE_M[0] + 0.1, TYRE_M[1] + 0.1, pixels_per_m)
    tyre.rect(0, 0, *TYRE_M, _TYRE, 0.09)
    tyre.rect(0, 0, TYRE_M[0] * 0.5, TYRE_M[1] * 0.7, (50, 52, 58), 0.04)
    shadow = shadow_of(image, max(1, round(0.1 * pixels_per_m)), 120)
    return CarImages(image, _body(body, look, pixels_per_m, _BRAKING), shadow, tyre.finish())


def _body(body: BodySpec, look: CarAppearance, pixels_per_m: float, tail: Color) -> pygame.Surface:
    length, width = body.length_m, body.width_m
    # Some shapes overhang by a share of their size.
    brush = Brush(1.17 * length + 2 * OUTLINE_M, 1.3 * width + 2 * OUTLINE_M, pixels_per_m)
    color, accent = rgb(look.color), rgb(look.accent)
    shape, pattern = _shapes().get(look.shape, _shapes()["coupe"]), livery_pattern(look.livery, length, width)
    foot, top, back, boot, glass = shape.cabin

    def on(points: Iterable[Sequence[float]]) -> list[Point]:
        return [(x * length / 2, y * width * 0.47) for x, y in points]

    def whole(*half: Sequence[float], radius: float = 0.0) -> BaseGeometry:
        points = on([*half, *((x, -y) for x, y in reversed(half))])
        return Polygon(points).buffer(-radius).buffer(radius, quad_segs=4)

    def paint(area: BaseGeometry, light: float) -> None:
        for part, base in ((area, color), (area & pattern, accent)):
            brush.area(part, mix(base, WHITE, light) if light > 0 else lit(base, light))

    shell = whole(*shape.outline, radius=shape.round)
    for side in (-1, 1):
        brush.rect(-body.wheelbase_m / 2, side * (width / 2 - 0.2), *TYRE_M, _TYRE, 0.09)
    for piece in shape.trim:
        brush.pair(on(piece), _CARBON)
    brush.area(shell.buffer(OUTLINE_M, quad_segs=2), _INK)
    paint(shell, 0.3)
    paint(shell.buffer(-0.04), -0.22)
    paint(shell.buffer(-0.14), 0.0)
    for piece in shape.vents:
        brush.pair(on(piece), _CARBON)

    roof = glass - 0.14
    cabin = whole((foot + 0.05, 0.3), (foot - 0.02, glass), (boot + 0.06, glass), (boot, 0.4), radius=0.1)
    brush.area(cabin & shell.buffer(-0.07), _GLASS)
    brush.polygon(
        on([(foot + 0.01, 0.3), (foot - 0.04, roof), (top + 0.03, 0.36), (top + 0.04, 0.05)]), _GLINT
    )
    paint(whole((top + 0.03, 0.25), (top, roof), (back, roof), (back - 0.02, 0.3), radius=0.08), 0.1)

    wing: BaseGeometry = Polygon()
    if look.wing:
        edge, chord, span = shape.wing
        chord, span = chord * (0.4 + 0.6 * look.wing), span * (0.7 + 0.3 * look.wing)
        wing = whole((edge, span), (edge - chord, span))
        brush.area(wing.buffer(OUTLINE_M, quad_segs=2), _INK)
        brush.area(wing.buffer(-0.02), accent)
    for x, y in shape.lamps:
        lens = [(x + 0.07, y - 0.2), (x + 0.04, y + 0.2), (x - 0.1, y + 0.34), (x - 0.02, y - 0.14)]
        for side in (-1, 1):
            lamp = Polygon(on((along, side * across) for along, across in lens)) & shell.buffer(-0.03)
            brush.area(lamp.buffer(0.03, quad_segs=1), _INK)
            brush.area(lamp, _LAMP)
    for x, y in on(shape.spot_lamps):
        for side in (-1, 1):
            brush.disc(x, side * y, 0.17, _INK)
            brush.disc(x, side * y, 0.13, _LAMP)
    # A brake light shows through any wing.
    lights = shell.buffer(0.03) & box(
        -length, -width, shell.bounds[0] + (0.3 if tail == _BRAKING else 0.14), width
    )
    for side in (-1, 1):
        half = lights & box(-length, side * 0.07 * width, 0, side * width)
        brush.area(half if tail == _BRAKING else half - wing.buffer(OUTLINE_M), tail)
    return brush.finish()
