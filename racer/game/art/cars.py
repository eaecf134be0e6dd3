"""Car sprites, seen from above with the nose to the right."""

from dataclasses import dataclass

import pygame

from racer.api import Color, Point
from racer.game.art.brush import WHITE, Brush, lit, mix, shadow_of
from racer.track.surfaces import rgb
from racer.vehicle.car_schema_and_defaults import BodySpec, CarAppearance

MARGIN_M = 0.3
"""Clear space around the body in its picture."""
TYRE_M = (0.72, 0.34)
_GLASS, _GLINT = (28, 40, 56), (84, 116, 146)
_CARBON = (30, 32, 37)
_LAMP, _TAIL, _BRAKING = (255, 246, 200), (150, 24, 26), (255, 70, 50)
_CABINS = {"hatch": (0.42, 0.14, -0.6, -0.78), "coupe": (0.26, 0.02, -0.38, -0.62)}
"""Along the body, from -1 to 1: the windscreen's foot and top, then the rear glass's top and foot."""
_OUTLINE = [
    (1.0, 0.42), (0.965, 0.72), (0.88, 0.9), (0.78, 0.97), (0.46, 0.97), (0.38, 0.89), (-0.34, 0.89),
    (-0.44, 1.0), (-0.82, 1.0), (-0.94, 0.9), (-0.99, 0.66),
]  # fmt: skip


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
    tyre.rect(0, 0, *TYRE_M, (20, 21, 24), 0.09)
    tyre.rect(0, 0, TYRE_M[0] * 0.5, TYRE_M[1] * 0.7, (50, 52, 58), 0.04)
    shadow = shadow_of(image, max(1, round(0.1 * pixels_per_m)), 120)
    return CarImages(image, _body(body, look, pixels_per_m, _BRAKING), shadow, tyre.finish())


def _body(body: BodySpec, look: CarAppearance, pixels_per_m: float, tail: Color) -> pygame.Surface:
    length, width = body.length_m, body.width_m
    brush = Brush(length + 2 * MARGIN_M, width + 2 * MARGIN_M, pixels_per_m)
    color, accent = rgb(look.color), rgb(look.accent)
    foot, top, back, boot = _CABINS.get(look.shape, _CABINS["coupe"])

    def on(*points: Point) -> list[Point]:
        return [(x * length / 2, y * width * 0.47) for x, y in points]

    for side in (-1, 1):
        brush.rect(-body.wheelbase_m / 2, side * (width / 2 - 0.12), *TYRE_M, (20, 21, 24), 0.09)
    brush.mirrored(on((1.04, 0.5), (1.0, 0.84), (0.85, 0.98), (0.8, 0.5)), _CARBON)
    brush.mirrored(on(*((x * 1.012, y * 1.05) for x, y in _OUTLINE)), lit(color, -0.68))
    brush.mirrored(on(*_OUTLINE), lit(color, -0.2))
    brush.mirrored(on(*((x * 0.975, y * 0.85) for x, y in _OUTLINE)), color)
    _livery(brush, look, on(*_LIVERIES[look.livery]), accent)

    brush.mirrored(on((foot + 0.05, 0.3), (foot - 0.02, 0.74), (boot + 0.04, 0.74), (boot, 0.5)), _GLASS)
    brush.polygon(on((foot + 0.02, 0.34), (foot - 0.03, 0.6), (top + 0.03, 0.42), (top + 0.04, 0.1)), _GLINT)
    for base, tip in ((foot - 0.02, top), (boot + 0.04, back), ((top + back) / 2, (top + back) / 2)):
        brush.pair(
            on((base + 0.025, 0.78), (base - 0.025, 0.78), (tip - 0.025, 0.5), (tip + 0.025, 0.5)), color
        )
    brush.mirrored(
        on((top + 0.03, 0.25), (top, 0.57), (back, 0.57), (back - 0.02, 0.3)), mix(color, WHITE, 0.12)
    )
    roof = [(max(back, min(top, x)), min(y, 0.57)) for x, y in _ROOFS[look.livery]]
    _livery(brush, look, on(*roof), accent)
    brush.mirrored(on((top - 0.01, 0.15), (top - 0.13, 0.11)), _CARBON)

    brush.pair(on((0.74, 0.34), (0.72, 0.54), (0.6, 0.54), (0.6, 0.38)), _CARBON)
    brush.pair(on((foot - 0.03, 0.84), (foot - 0.07, 1.13), (foot - 0.14, 1.13), (foot - 0.12, 0.84)), accent)
    brush.pair(on((0.985, 0.44), (0.95, 0.72), (0.875, 0.85), (0.9, 0.5)), _LAMP)
    if look.wing:
        span, chord = 0.62 + 0.36 * look.wing, 0.06 + 0.11 * look.wing
        brush.mirrored(on((-0.9 + chord + 0.03, span), (-0.93, span)), _CARBON)
        brush.mirrored(on((-0.9 + chord, span - 0.09), (-0.9, span - 0.09)), accent)
    reach = -1.06 if tail == _BRAKING else -1.0
    brush.pair(on((-0.93, 0.36), (-0.93, 0.86), (reach + 0.03, 0.84), (reach, 0.36)), tail)
    return brush.finish()


def _livery(brush: Brush, look: CarAppearance, shape: list[Point], accent: Color) -> None:
    if shape:
        (brush.polygon if look.livery == "flash" else brush.pair)(shape, accent)


_LIVERIES: dict[str, list[Point]] = {
    "stripes": [(0.98, 0.07), (0.98, 0.29), (-0.97, 0.29), (-0.97, 0.07)],
    "arrow": [(0.98, 0.0), (0.98, 0.2), (0.46, 0.86), (-0.9, 0.88), (-0.9, 0.6), (0.42, 0.42), (0.74, 0.0)],
    "flash": [(0.96, -0.5), (0.96, 0.1), (0.44, 0.84), (-0.1, 0.8), (-0.9, 0.84), (-0.9, -0.1), (0.44, 0.1)],
    "plain": [],
}
_ROOFS: dict[str, list[Point]] = {
    "stripes": _LIVERIES["stripes"],
    "arrow": [(-0.06, 0.0), (-0.32, 0.57), (-0.52, 0.57), (-0.26, 0.0)],
    "flash": [(1.0, 0.57), (-0.2, 0.57), (-1.0, -0.57), (-0.3, -0.57)],
    "plain": [],
}
