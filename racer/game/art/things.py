"""A picture of each kind of thing that stands on a level."""

from collections.abc import Callable
from math import cos, sin, tau
from random import Random
from typing import NamedTuple

from racer.api import Color, Point
from racer.game.art.brush import SUN, WHITE, Brush, lit, mix

PIECE_M = 2.0
"""The length of one piece of barrier."""
_DARK = (34, 36, 42)
_RED = (214, 58, 48)
_PAPER = (240, 238, 230)
_WOOD = (150, 108, 66)
_STEEL = (205, 211, 218)


class Kind(NamedTuple):
    """How to paint a thing of radius `r` in `color`, and how far its shadow falls."""

    paint: Callable[[Brush, float, Color, Random], None]
    shadow: float
    """In radii. With 0 it lies flat, under all shadows."""


def _ring(radii: list[float], x: float, y: float, turn: float) -> list[Point]:
    spokes = ((turn + tau * i / len(radii), radius) for i, radius in enumerate(radii))
    return [(x + reach * cos(angle), y + reach * sin(angle)) for angle, reach in spokes]


def _facets(brush: Brush, outline: list[Point], peak: Point, color: Color, contrast: float) -> None:
    """Triangles from an outline to its peak, each lit by the way that it faces."""
    brush.polygon(outline, color)
    for start, end in zip(outline, outline[1:] + outline[:1], strict=True):
        dx, dy = end[0] - start[0], end[1] - start[1]
        facing = (dy * SUN[0] - dx * SUN[1]) / max(1e-6, (dx * dx + dy * dy) ** 0.5)
        brush.polygon([start, end, peak], lit(color, contrast * facing * (0.6 if facing > 0 else 1.0)))


def _conifer(brush: Brush, r: float, color: Color, random: Random) -> None:
    for tier, share in enumerate((0.96, 0.7, 0.42)):
        reach = [r * share * random.uniform(0.9, 1.0) * (0.76 if i % 2 else 1) for i in range(22 - 4 * tier)]
        turn = random.uniform(0, tau)
        if tier:
            under = _ring(reach, -SUN[0] * r * 0.09, -SUN[1] * r * 0.09, turn)
            brush.polygon(under, lit(color, -0.34))
        _facets(brush, _ring(reach, 0, 0, turn), (0, 0), lit(color, 0.06 * tier), 0.24)


def _broadleaf(brush: Brush, r: float, color: Color, random: Random) -> None:
    for light, spread, shift, count in ((-0.3, 0.6, 0.0, 9), (0.0, 0.5, 0.12, 8), (0.14, 0.28, 0.28, 6)):
        x, y = SUN[0] * r * shift, SUN[1] * r * shift
        brush.disc(x, y, r * spread, lit(color, light))
        for px, py in _ring([r * spread] * count, x, y, random.uniform(0, tau)):
            brush.disc(px, py, r * spread * random.uniform(0.48, 0.64), lit(color, light))
    for _ in range(5):
        x, y = (r * (0.36 * toward + random.uniform(-0.25, 0.25)) for toward in SUN)
        brush.disc(x, y, r * random.uniform(0.05, 0.1), lit(color, 0.28))


def _rock(brush: Brush, r: float, color: Color, random: Random) -> None:
    outline = _ring([r * random.uniform(0.72, 0.98) for _ in range(7)], 0, 0, random.uniform(0, tau))
    _facets(brush, outline, (0, 0), color, 0.4)
    brush.polygon(
        [(0.52 * x + 0.1 * r * SUN[0], 0.52 * y + 0.1 * r * SUN[1]) for x, y in outline], lit(color, 0.14)
    )


def _tuft(brush: Brush, r: float, color: Color, random: Random) -> None:
    for _ in range(4):
        x, y = random.uniform(-0.6, 0.6) * r, random.uniform(-0.7, 0.2) * r
        for lean in (-0.2, 0.0, 0.2):
            brush.polygon([(x - 0.05 * r, y), (x + 0.05 * r, y), (x + lean * r, y + 0.36 * r)], color)


def _flowers(brush: Brush, r: float, color: Color, random: Random) -> None:
    for _ in range(7):
        brush.disc(
            random.uniform(-0.8, 0.8) * r, random.uniform(-0.8, 0.8) * r, random.uniform(0.06, 0.1), color
        )


def _person(brush: Brush, r: float, color: Color, random: Random) -> None:
    if random.random() < 0.4:
        brush.pair([(0, 0.5 * r), (0, 0.85 * r), (0.9 * r, 0.9 * r), (0.9 * r, 0.65 * r)], color)
    brush.slab(0, 0, 0.9 * r, 1.7 * r, color, 0.45 * r)
    brush.disc(
        0.1 * r, 0, 0.42 * r, random.choice(((60, 42, 32), (226, 186, 140), (196, 150, 70), _DARK, _RED))
    )


def _tent(brush: Brush, r: float, color: Color, random: Random) -> None:
    corners = _ring([r] * 4, 0, 0, tau / 8)
    _facets(brush, corners, (0, 0), color, 0.3)
    _facets(brush, [(x * 0.35, y * 0.35) for x, y in corners], (0, 0), _PAPER, 0.25)


def _van(brush: Brush, r: float, color: Color, random: Random) -> None:
    brush.slab(0, 0, 1.9 * r, 0.8 * r, lit(color, -0.2), 0.14 * r)
    brush.slab(0.55 * r, 0, 0.3 * r, 0.68 * r, (40, 56, 74), 0.07 * r)
    brush.slab(-0.2 * r, 0, 1.36 * r, 0.68 * r, color, 0.07 * r)
    brush.slab(-0.3 * r, 0, 0.36 * r, 0.3 * r, mix(color, WHITE, 0.5), 0.04 * r)


def _rail(brush: Brush, r: float, color: Color, random: Random) -> None:
    brush.slab(0, -0.05, 0.22, 0.7, (84, 90, 100))
    brush.slab(0, 0.36, PIECE_M + 0.1, 0.42, mix(_STEEL, _DARK, 0.35))
    brush.slab(0, 0.4, PIECE_M + 0.1, 0.22, _STEEL)


def _logs(brush: Brush, r: float, color: Color, random: Random) -> None:
    wood = lit(_WOOD, random.uniform(-0.12, 0.06))
    for y, light in ((0.0, -0.22), (0.36, 0.0)):
        brush.slab(0, y, PIECE_M + 0.1, 0.42, lit(wood, light - 0.28), 0.1)
        brush.slab(0, y + 0.02, PIECE_M, 0.24, lit(wood, light + 0.06), 0.1)
    brush.disc(-0.9, 0.16, 0.24, lit(wood, -0.35))
    brush.disc(-0.9, 0.16, 0.16, lit(wood, 0.4))


def _tyres(brush: Brush, r: float, color: Color, random: Random) -> None:
    for x in (-0.5, 0.5):
        brush.disc(x, 0.05, 0.54, _DARK)
        brush.disc(x, 0.05, 0.45, color)
        brush.disc(x, 0.05, 0.22, _DARK)


def _wall(brush: Brush, r: float, color: Color, random: Random) -> None:
    brush.slab(0, 0.05, PIECE_M + 0.08, 1.05, lit(color, -0.3))
    brush.slab(0, 0.05, PIECE_M - 0.04, 0.62, color)


def _chequer(brush: Brush, r: float, color: Color, random: Random) -> None:
    side = r * 0.6
    brush.slab(0, 0, 3 * side, 2 * side, _PAPER)
    for column, row in ((-1, 0.5), (0, -0.5), (1, 0.5)):
        brush.slab(column * side, row * side, side, side, _DARK)


def _slot(brush: Brush, r: float, color: Color, random: Random) -> None:
    brush.slab(0.4 * r, 0, 0.14, 1.6 * r, color)
    for side in (-1, 1):
        brush.slab(0.15 * r, side * 0.8 * r, 0.6 * r, 0.14, color)


def _lip(brush: Brush, r: float, color: Color, random: Random) -> None:
    brush.slab(0, 0, 0.7, PIECE_M + 0.06, _DARK)
    for y in (-0.9, 0.1):
        brush.polygon([(-0.35, y), (-0.35, y + 0.5), (0.35, y + 0.85), (0.35, y + 0.35)], color)


def _chevron(brush: Brush, r: float, color: Color, random: Random) -> None:
    brush.mirrored([(0.5 * r, 0), (-0.15 * r, 0.85 * r), (-0.45 * r, 0.85 * r), (0.2 * r, 0)], color)


def _cone(brush: Brush, r: float, color: Color, random: Random) -> None:
    brush.slab(0, 0, 1.8 * r, 1.8 * r, lit(color, -0.3), 0.3 * r)
    for share, paint in ((0.78, color), (0.5, _PAPER), (0.28, color)):
        brush.disc(0, 0, share * r, paint)


def _bale(brush: Brush, r: float, color: Color, random: Random) -> None:
    straw = (226, 190, 96)
    for ring in range(5):
        brush.disc(0, 0, r * (0.82 - 0.16 * ring), lit(straw, -0.22 * (ring % 2 == 0)))


KINDS = {
    "cone": Kind(_cone, 0.5),
    "bale": Kind(_bale, 0.4),
    "lip": Kind(_lip, 0.0),
    "chevron": Kind(_chevron, 0.0),
    "conifer": Kind(_conifer, 0.75),
    "tree": Kind(_broadleaf, 0.6),
    "bush": Kind(_broadleaf, 0.35),
    "rock": Kind(_rock, 0.3),
    "tuft": Kind(_tuft, 0.0),
    "flowers": Kind(_flowers, 0.0),
    "person": Kind(_person, 0.9),
    "tent": Kind(_tent, 0.45),
    "van": Kind(_van, 0.25),
    "rail": Kind(_rail, 0.3),
    "logs": Kind(_logs, 0.26),
    "tyres": Kind(_tyres, 0.3),
    "wall": Kind(_wall, 0.34),
    "chequer": Kind(_chequer, 0.0),
    "slot": Kind(_slot, 0.0),
}
