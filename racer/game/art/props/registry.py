"""The table of drawing functions for every kind of scenery item.

The functions that draw barriers and markings are also defined here.
"""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from math import tau
from random import Random
from typing import NamedTuple

from racer.api import Color
from racer.game.art.brush import WHITE, Brush, lit, mix
from racer.game.art.props import buildings, industrial, nature, rally_event
from racer.game.art.props.lit_brush import (
    DARK,
    HAIR,
    PAPER,
    SNOW,
    STEEL,
    WOOD,
    LitBrush,
    StructurePainter,
    translucent,
)
from racer.game.art.stroke_font import GLYPHS, write

PIECE_M = 2.0
"""Length of one piece of barrier, in metres."""
FACINGS = 8
"""Number of evenly spaced rotations for which each structure gets its own shaded image.

A rotated structure uses the nearest one, so that its sunlit side still faces the sun.
"""
LETTER_HEIGHT = 1.5
"""Height of a letter painted on the ground, as a multiple of the scenery item's radius."""
STRUCTURE_PAINTERS = {
    **buildings.STRUCTURE_PAINTERS,
    **industrial.STRUCTURE_PAINTERS,
    **rally_event.STRUCTURE_PAINTERS,
}


class PropPainter(NamedTuple):
    """How to draw one kind of scenery item: its drawing function, and the offset of its shadow.

    `paint` is called with a brush, the item's radius in metres, its colour and a random generator.
    """

    paint: Callable[[Brush, float, Color, Random], None]
    shadow: float
    """Offset of the item's shadow, as a multiple of the item's radius.

    0 means that the item lies flat on the ground, and is drawn under the shadows of other items.
    """


def _person(brush: Brush, r: float, color: Color, random: Random) -> None:
    if random.random() < 0.4:
        brush.pair([(0, 0.5 * r), (0, 0.85 * r), (0.9 * r, 0.9 * r), (0.9 * r, 0.65 * r)], color)
    brush.rect(0, 0, 0.9 * r, 1.7 * r, color, 0.45 * r)
    brush.disc(0.1 * r, 0, 0.42 * r, random.choice(HAIR))


def _rail(brush: Brush, r: float, color: Color, random: Random) -> None:
    brush.rect(0, -0.05, 0.22, 0.7, (84, 90, 100))
    brush.rect(0, 0.36, PIECE_M + 0.1, 0.42, mix(STEEL, DARK, 0.35))
    brush.rect(0, 0.4, PIECE_M + 0.1, 0.22, STEEL)


def _logs(brush: Brush, r: float, color: Color, random: Random) -> None:
    wood = lit(WOOD, random.uniform(-0.12, 0.06))
    for y, light in ((0.0, -0.22), (0.36, 0.0)):
        brush.rect(0, y, PIECE_M + 0.1, 0.42, lit(wood, light - 0.28), 0.1)
        brush.rect(0, y + 0.02, PIECE_M, 0.24, lit(wood, light + 0.06), 0.1)
    brush.disc(-0.9, 0.16, 0.24, lit(wood, -0.35))
    brush.disc(-0.9, 0.16, 0.16, lit(wood, 0.4))


def _tyres(brush: Brush, r: float, color: Color, random: Random) -> None:
    for x in (-0.5, 0.5):
        brush.disc(x, 0.05, 0.54, DARK)
        brush.disc(x, 0.05, 0.45, color)
        brush.disc(x, 0.05, 0.22, DARK)


def _wall(brush: Brush, r: float, color: Color, random: Random) -> None:
    brush.rect(0, 0.05, PIECE_M + 0.08, 1.05, lit(color, -0.3))
    brush.rect(0, 0.05, PIECE_M - 0.04, 0.62, color)


def _stones(brush: Brush, r: float, color: Color, random: Random) -> None:
    brush.rect(0, 0.1, PIECE_M + 0.1, 0.95, lit(color, -0.45), 0.15)
    for y in (-0.12, 0.32):
        cuts = (-1.0, random.uniform(-0.55, -0.15), random.uniform(0.15, 0.55), 1.0)
        for start, end in pairwise(cuts):
            tone = lit(color, random.uniform(-0.08, 0.3))
            brush.rect((start + end) / 2, y, end - start - 0.07, 0.38, tone, 0.12)


def _bank(brush: Brush, r: float, color: Color, random: Random) -> None:
    lumps = [(x, random.uniform(-0.3, -0.1), random.uniform(0.6, 0.8)) for x in (-0.6, 0.0, 0.6)]
    for x, y, size in lumps:
        brush.disc(x, y, size, (204, 218, 238))
    for x, y, size in lumps:
        brush.disc(x, y, size - 0.12, SNOW)
    if color != PAPER:
        brush.disc(0, 0.2, 0.26, color)
        brush.disc(0, 0.2, 0.1, DARK)


def _glow(brush: Brush, r: float, color: Color, random: Random) -> None:
    brush.rect(0, 0.1, PIECE_M + 0.08, 1.0, (14, 16, 34))
    brush.rect(0, 0.1, PIECE_M - 0.4, 0.56, color, 0.25)
    brush.rect(0, 0.1, PIECE_M - 0.7, 0.2, mix(color, WHITE, 0.7), 0.1)


def _beam_shadow(brush: Brush, r: float, color: Color, random: Random) -> None:
    brush.rect(0, 0, PIECE_M, 1.3, translucent(color, 70))


def _chequer(brush: Brush, r: float, color: Color, random: Random) -> None:
    side = r * 0.6
    brush.rect(0, 0, 3 * side, 2 * side, PAPER)
    for column, row in ((-1, 0.5), (0, -0.5), (1, 0.5)):
        brush.rect(column * side, row * side, side, side, DARK)


def _grid_slot(brush: Brush, r: float, color: Color, random: Random) -> None:
    brush.rect(0.4 * r, 0, 0.14, 1.6 * r, color)
    for side in (-1, 1):
        brush.rect(0.15 * r, side * 0.8 * r, 0.6 * r, 0.14, color)


def _lip(brush: Brush, r: float, color: Color, random: Random) -> None:
    brush.rect(0, 0, 0.7, PIECE_M + 0.06, DARK)
    for y in (-0.9, 0.1):
        brush.polygon([(-0.35, y), (-0.35, y + 0.5), (0.35, y + 0.85), (0.35, y + 0.35)], color)


def _chevron(brush: Brush, r: float, color: Color, random: Random) -> None:
    edging = [(0.6 * r, 0), (-0.11 * r, 0.92 * r), (-0.59 * r, 0.92 * r), (0.1 * r, 0)]
    brush.mirrored(edging, translucent(DARK, 150))
    brush.mirrored([(0.5 * r, 0), (-0.15 * r, 0.85 * r), (-0.45 * r, 0.85 * r), (0.2 * r, 0)], color)


def _cone(brush: Brush, r: float, color: Color, random: Random) -> None:
    brush.rect(0, 0, 1.8 * r, 1.8 * r, lit(color, -0.3), 0.3 * r)
    for share, paint in ((0.78, color), (0.5, PAPER), (0.28, color)):
        brush.disc(0, 0, share * r, paint)


def _bale(brush: Brush, r: float, color: Color, random: Random) -> None:
    straw = (226, 190, 96)
    for ring in range(5):
        light = -0.22 if ring % 2 == 0 else 0.0
        brush.disc(0, 0, r * (0.82 - 0.16 * ring), lit(straw, light))


def _letter(letter: str, brush: Brush, r: float, color: Color, random: Random) -> None:
    write(LitBrush(brush, random), letter, 0, 0, LETTER_HEIGHT * r, translucent(color, 225))


def _structure(
    painter: StructurePainter, turn: float, brush: Brush, r: float, color: Color, random: Random
) -> None:
    painter.draw(LitBrush(brush, random, r / painter.radius, turn), color)


def facing(name: str, degrees: float) -> str:
    """Return the key in `PROP_PAINTERS` for the structure `name`, rotated by `degrees`."""
    return f"{name} {round(degrees * FACINGS / 360) % FACINGS}"


def _structure_painters() -> dict[str, PropPainter]:
    """Return a painter for each structure in each lighting direction, with the keys that `facing` returns."""
    painters = {}
    for name, painter in STRUCTURE_PAINTERS.items():
        for side in range(FACINGS):
            paint = partial(_structure, painter, tau * side / FACINGS)
            painters[f"{name} {side}"] = PropPainter(paint, painter.shadow_m / painter.radius)
    return painters


PROP_PAINTERS = {
    "cone": PropPainter(_cone, 0.5),
    "bale": PropPainter(_bale, 0.4),
    "lip": PropPainter(_lip, 0.0),
    "chevron": PropPainter(_chevron, 0.0),
    "conifer": PropPainter(nature.conifer, 0.75),
    "laden": PropPainter(nature.snowy_conifer, 0.75),
    "tree": PropPainter(nature.broadleaf, 0.6),
    "solid_tree": PropPainter(nature.broadleaf, 0.6),
    "beam_shadow": PropPainter(_beam_shadow, 0.0),
    "bush": PropPainter(nature.broadleaf, 0.35),
    "rock": PropPainter(nature.rock, 0.3),
    "capped_rock": PropPainter(nature.capped_rock, 0.3),
    "cactus": PropPainter(nature.cactus, 0.0),
    "agave": PropPainter(nature.agave, 0.3),
    "stump": PropPainter(nature.stump, 0.4),
    "tuft": PropPainter(nature.tuft, 0.0),
    "flowers": PropPainter(nature.flowers, 0.0),
    "pebbles": PropPainter(nature.pebbles, 0.0),
    "reeds": PropPainter(nature.reeds, 0.0),
    "lilies": PropPainter(nature.lilies, 0.0),
    "ripples": PropPainter(nature.ripples, 0.0),
    "crack": PropPainter(nature.crack, 0.0),
    "stain": PropPainter(nature.stain, 0.0),
    "drain": PropPainter(nature.drain, 0.0),
    "stars": PropPainter(nature.stars, 0.0),
    "person": PropPainter(_person, 0.9),
    "rail": PropPainter(_rail, 0.3),
    "logs": PropPainter(_logs, 0.26),
    "tyres": PropPainter(_tyres, 0.3),
    "wall": PropPainter(_wall, 0.34),
    "stones": PropPainter(_stones, 0.3),
    "bank": PropPainter(_bank, 0.36),
    "glow": PropPainter(_glow, 0.0),
    "chequer": PropPainter(_chequer, 0.0),
    "slot": PropPainter(_grid_slot, 0.0),
    **{f"letter {letter}": PropPainter(partial(_letter, letter), 0.0) for letter in GLYPHS},
    **_structure_painters(),
}
