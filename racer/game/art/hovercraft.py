"""Hover craft sprites, seen from above with the nose to the right.

A craft is painted as separate layers, which are shifted against each other to show it tilting.
"""

from dataclasses import dataclass

import pygame
from shapely import Polygon

from racer.api import Point
from racer.game.art.brush import WHITE, Brush, lit, mix, shadow_of
from racer.game.art.livery_patterns import livery_pattern
from racer.track.surfaces import rgb
from racer.vehicle.car_schema import BodySpec, CarAppearance

GLOW = (110, 232, 255)
_GLASS = (24, 38, 62)
_GLINT = (120, 190, 226)
_METAL = (52, 57, 68)
_MARGIN_M = 0.4
_DART = [(1.04, 0.06), (0.7, 0.36), (0.05, 0.56), (-0.5, 1.0), (-0.92, 1.0), (-0.78, 0.5), (-0.94, 0.34)]
_POD = [(1.0, 0.2), (0.9, 0.5), (0.55, 0.7), (0.0, 0.76), (-0.6, 0.7), (-0.92, 0.5), (-0.98, 0.2)]


@dataclass(frozen=True)
class CraftImages:
    """A hover craft's images: its layers from lowest to highest, then its shadow, flame and shading."""

    skirt: pygame.Surface
    hull: pygame.Surface
    canopy: pygame.Surface
    shadow: pygame.Surface
    flame: pygame.Surface
    shades: list[pygame.Surface]
    """Four shadings of the hull, which darken toward the nose, the tail, the left and the right."""


def paint_craft(body: BodySpec, look: CarAppearance, pixels_per_m: float) -> CraftImages:
    """Return the images of a hover craft with the size of `body`, and the shape and colours of `look`."""
    length, width = body.length_m, body.width_m
    color = rgb(look.color)
    accent = rgb(look.accent)
    is_pod = look.shape == "pod"
    outline = _POD if is_pod else _DART
    skirt, hull, canopy = (
        Brush(length + 2 * _MARGIN_M, width + 2 * _MARGIN_M, pixels_per_m) for _ in range(3)
    )

    def to_metres(*points: Point, grow: float = 1.0) -> list[Point]:
        return [(x * length / 2 * (1 + grow) / 2, y * width / 2 * grow) for x, y in points]

    skirt.mirrored(to_metres(*outline, grow=1.14), GLOW)
    skirt.mirrored(to_metres(*outline, grow=1.04), _METAL)
    if is_pod:
        for x, y in to_metres((0.66, 0.72), (0.66, -0.72), (-0.66, 0.72), (-0.66, -0.72)):
            skirt.disc(x, y, 0.52, GLOW)
            hull.disc(x, y, 0.45, lit(color, -0.45))
            hull.disc(x, y, 0.36, accent)
            hull.disc(x, y, 0.22, _METAL)
    hull.mirrored(to_metres(*outline), lit(color, -0.5))
    hull.mirrored(to_metres(*outline, grow=0.93), lit(color, -0.16))
    hull.mirrored(to_metres(*outline, grow=0.72), color)
    deck = Polygon(to_metres(*outline, *((x, -y) for x, y in reversed(outline)), grow=0.9))
    hull.area(deck & livery_pattern(look.livery, length, width), accent)
    for side in (-1, 1):
        hull.rect(-0.36 * length, side * 0.17 * width, 0.28 * length, 0.17 * width, _METAL, 0.12)
        hull.rect(-0.49 * length, side * 0.17 * width, 0.14, 0.12 * width, GLOW, 0.05)
    canopy.rect(0.04 * length, 0, 0.36 * length, 0.3 * width, mix(color, WHITE, 0.3), 0.15 * width)
    canopy.rect(0.05 * length, 0, 0.32 * length, 0.24 * width, _GLASS, 0.12 * width)
    canopy.rect(0.09 * length, 0.04 * width, 0.14 * length, 0.06 * width, _GLINT, 0.03 * width)
    fin = to_metres((-0.5, 0.52), (-0.98, 0.64), (-1.0, 0.52), (-0.6, 0.46))
    canopy.pair(fin, mix(accent, WHITE, 0.25))

    flame = Brush(2.4, width, pixels_per_m, GLOW)
    for reach, half, paint in ((1.2, 0.16, GLOW), (0.1, 0.09, WHITE)):
        flame.pair([(1.2, 0.17 * width + half), (-reach, 0.17 * width), (1.2, 0.17 * width - half)], paint)
    image = hull.finish()
    shadow = shadow_of(image, max(1, round(0.14 * pixels_per_m)), 130)
    return CraftImages(skirt.finish(), image, canopy.finish(), shadow, flame.finish(), _shades(image))


def _shades(hull: pygame.Surface) -> list[pygame.Surface]:
    shades = []
    for size, dark in (((2, 1), (1, 0)), ((2, 1), (0, 0)), ((1, 2), (0, 0)), ((1, 2), (0, 1))):
        ramp = pygame.Surface(size, pygame.SRCALPHA)
        ramp.set_at(dark, (10, 16, 40, 255))
        shade = hull.copy()
        shade.blit(
            pygame.transform.smoothscale(ramp, hull.size), (0, 0), special_flags=pygame.BLEND_RGBA_MULT
        )
        shades.append(shade)
    return shades
