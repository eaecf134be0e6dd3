"""Painters of rural buildings and props."""

from math import tau

from racer.api import Color
from racer.game.art.brush import lit
from racer.game.art.props.lit_brush import (
    BLUE,
    DARK,
    GREEN,
    ORANGE,
    PAPER,
    RED,
    SNOW,
    STEEL,
    WOOD,
    YELLOW,
    LitBrush,
    StructurePainter,
    corners,
    ring,
)

_TILES = (196, 92, 60)
_SLATE = (96, 108, 130)
_SHINGLE = (128, 88, 62)
_STONE = (214, 204, 184)
_COPPER = (84, 172, 152)
_CLAY = (226, 176, 128)
_SAWN = (232, 200, 142)


def _chimney_stack(brush: LitBrush, x: float, y: float) -> None:
    brush.block(x, y, 0.9, 0.9, _STONE, 0.35)
    brush.box(x, y, 0.45, 0.45, DARK)


def _deck(brush: LitBrush, x: float, y: float, length: float, width: float) -> None:
    brush.box(x, y, length, width, lit(WOOD, -0.3))
    planks = round(length / 0.5)
    for i in range(planks):
        tone = lit(WOOD, brush.random.uniform(0.05, 0.3))
        brush.box(x + (i + 0.5 - planks / 2) * length / planks, y, 0.4, width - 0.16, tone)


def _chalet(brush: LitBrush, color: Color) -> None:
    _deck(brush, 0, 3.2, 8.4, 2.4)
    for i in range(13):
        brush.disc(0.64 * (i - 6), 4.25, 0.24, RED if i % 2 else GREEN)
    brush.person(brush.random.uniform(-3, 3), 3.4)
    brush.roof(2.4, -1.2, 5.2, 4.6, color)
    brush.roof(-1.1, -0.8, 7.0, 7.4, color, across=True)
    _chimney_stack(brush, -2.8, -2.2)


def _cabin(brush: LitBrush, color: Color) -> None:
    _deck(brush, 0, 2.6, 4.4, 1.6)
    brush.box(0, -0.6, 8, 5.6, color, 0.2)
    for side in (-1, 1):
        tone = SNOW if side * brush.sun[1] > 0 else (190, 206, 230)
        brush.box(0, -0.6 + side * 1.15, 7.3, 2.4, tone, 0.4)
        for i in range(8):
            brush.disc(0.88 * (i - 3.5), -0.6 + side * brush.random.uniform(1.8, 2.1), 0.55, tone)
    _chimney_stack(brush, 2.0, -1.4)
    brush.disc(-1.5, 3.0, 0.25, YELLOW)


def _barn(brush: LitBrush, color: Color) -> None:
    brush.roof(-1.5, 2.6, 6, 3.6, lit(color, -0.12))
    brush.roof(0, -1.0, 11.6, 6.6, color)
    for x in (-3, 3):
        brush.block(x, -1.0, 1.0, 1.0, PAPER)


def _hut(brush: LitBrush, color: Color) -> None:
    _deck(brush, 0, 1.3, 2.0, 1.0)
    brush.roof(0, -0.3, 3.6, 2.8, color)
    brush.disc(1.0, -0.9, 0.22, DARK)


def _spire(brush: LitBrush, x: float, y: float, side: float) -> None:
    brush.block(x, y, side, side, _STONE, 0.6)
    brush.facets(ring([0.5 * side] * 8, x, y, tau / 16), (x, y), _COPPER, 0.5)
    brush.disc(x, y, 0.25, YELLOW)


def _chapel(brush: LitBrush, color: Color) -> None:
    brush.facets(ring([2.6] * 10, 4.8, 0), (4.8, 0), color)
    brush.roof(1.6, 0, 9.4, 3.8, color, across=True)
    brush.roof(0, 0, 9.6, 5.6, color)
    _spire(brush, -5.0, 0, 4.0)


def _cloister(brush: LitBrush, color: Color) -> None:
    brush.box(0, 0, 17, 17, _STONE)
    for x, y in corners(0, 0, 4.2, 4.2):
        brush.box(x, y, 3.2, 3.2, (92, 150, 76), 0.4)
        brush.dome(1.15 * x, 1.15 * y, 0.7, (44, 112, 72))
    brush.disc(0, 0, 1.2, PAPER)
    brush.disc(0, 0, 0.85, (72, 160, 190))
    for side in (-1, 1):
        brush.roof(side * 6.9, 0, 17.6, 4, color, 2, across=True)
    for side in (-1, 1):
        brush.roof(0, side * 6.9, 17.8, 4, color, 2)
    _spire(brush, -6.4, 6.4, 4.4)


def _mill(brush: LitBrush, color: Color) -> None:
    """Draw a watermill. The wheel is at the back, where the water should be."""
    for i in range(9):
        x = 3.0 + brush.random.uniform(0, 2)
        y = -4.2 + brush.random.uniform(-0.8, 0.8)
        brush.disc(x, y, 0.7 - 0.05 * i, SNOW)
    brush.box(0, -4.1, 6.4, 2.2, lit(WOOD, -0.55))
    for x in (-2.95, -2.5, -1.8, -0.95, 0, 0.95, 1.8, 2.5, 2.95):
        brush.box(x, -4.1, 0.42 - 0.07 * abs(x), 2.0, lit(WOOD, 0.3 - 0.12 * abs(x)))
    for y in (-5.1, -3.15):
        brush.box(0, y, 6.5, 0.24, WOOD)
    brush.roof(-2, 2.6, 5, 4.4, color, across=True)
    brush.roof(0, 0.2, 10.6, 6.2, color, 1.6)
    _chimney_stack(brush, 2.6, 1.4)


def _adobe(brush: LitBrush, color: Color) -> None:
    for i in range(8):
        brush.box(0.5 * i - 2.9, 2.4, 0.5, 2.2, PAPER if i % 2 else color)
    for x, y, length, width in ((2.2, 0.4, 4.2, 4.6), (-1.3, -1.0, 5.8, 5.0)):
        brush.block(x, y, length, width, lit(_CLAY, 0.35), 0.25)
        brush.box(x, y, length - 0.7, width - 0.7, lit(_CLAY, -0.2))
        brush.box(x - 0.15 * brush.sun[0], y - 0.15 * brush.sun[1], length - 0.95, width - 0.95, _CLAY)
    brush.dome(-2.6, -1.9, 0.7, _COPPER)


def _log_pile(brush: LitBrush, color: Color) -> None:
    for count, light in ((6, -0.2), (5, -0.02), (2, 0.12)):
        for i in range(count):
            x, y = brush.random.uniform(-0.45, 0.45), 0.66 * (i - (count - 1) / 2)
            bark = lit(color, light + brush.random.uniform(-0.06, 0.06))
            brush.box(x, y, 7.0, 0.7, lit(bark, -0.4), 0.2)
            brush.box(x, y + 0.07 * brush.sun[1], 6.9, 0.48, bark, 0.2)
            for end in (-3.4, 3.4):
                brush.oval(x + end, y, 0.18, 0.3, _SAWN)


def _menhir(brush: LitBrush, color: Color) -> None:
    brush.cast_shadow([(0, 0), (0, 3.6)], 2.4)
    outline = ring([brush.random.uniform(1.35, 1.8) for _ in range(6)])
    brush.facets(outline, (0, 0), color, 0.55)
    brush.shape([(0.55 * x, 0.55 * y) for x, y in outline], lit(color, 0.25))
    brush.disc(0.3, -0.2, 0.24, (140, 170, 84))


def _cow(brush: LitBrush, color: Color) -> None:
    brush.box(-0.2, 0, 2.1, 1.0, PAPER, 0.42)
    for x in (-0.75, 0.25):
        brush.disc(x, brush.random.uniform(-0.15, 0.15), 0.35, color)
    brush.box(0.95, 0, 0.16, 0.9, PAPER, 0.08)
    brush.box(1.08, 0, 0.62, 0.48, color, 0.2)


def _jetty(brush: LitBrush, color: Color) -> None:
    for x in (-4.2, -1.4, 1.4, 4.2):
        brush.box(x, 0, 0.4, 2.5, lit(WOOD, -0.45), 0.2)
    _deck(brush, 0, 0, 9, 1.9)
    brush.person(3.6, 0.2)


def _rowboat(brush: LitBrush, color: Color) -> None:
    half = [(-1.9, 0.55), (-0.5, 0.8), (0.9, 0.66), (2.0, 0.0)]
    hull = half + [(x, -y) for x, y in reversed(half)]
    brush.shape(hull, color)
    brush.shape([(0.86 * x - 0.05, 0.74 * y) for x, y in hull], lit(WOOD, -0.15))
    for x in (-1.2, -0.1, 0.9):
        brush.box(x, 0, 0.34, 1.05, _SAWN)


def _windpump(brush: LitBrush, color: Color) -> None:
    brush.cast_shadow([(-0.7, 0), (0, 3.4), (0.7, 0), (-0.45, 1.2), (0.25, 2.2)], 0.16)
    brush.cast_shadow([(0, 3.6), (0, 3.6)], 1.8)
    brush.disc(-2.4, 0, 1.5, STEEL)
    brush.disc(-2.4, 0, 1.25, (60, 150, 170))
    tips = ring([1.7] * 24)
    for one, other in zip(tips[::2], tips[1::2], strict=True):
        brush.shape([one, other, (0, 0)], brush.facing(color, *one))
    brush.disc(0, 0, 0.3, RED)


def _snowman(brush: LitBrush, color: Color) -> None:
    brush.line([(-1.1, 0.3), (0, 0), (1.1, 0.3)], 0.1, WOOD)
    brush.dome(0, 0, 0.8, SNOW)
    brush.disc(0, 0, 0.55, color)
    brush.shape([(-0.12, 0.3), (0.12, 0.3), (0, 0.95)], ORANGE)
    brush.disc(0, 0, 0.36, DARK)


def _bones(brush: LitBrush, color: Color) -> None:
    brush.line([(-1.7, 0.1), (0.7, 0)], 0.14, color)
    for i in range(5):
        x = 0.3 - 0.36 * i
        reach = 0.75 - 0.07 * i
        brush.line([(x - 0.25, reach), (x, 0.4), (x, -0.4), (x - 0.25, -reach)], 0.11, color)
    brush.line([(1.4, 0.8), (1.0, 0.55), (1.0, -0.55), (1.4, -0.8)], 0.12, color)
    brush.shape([(0.85, 0.32), (1.8, 0.14), (1.8, -0.14), (0.85, -0.32)], color)


STRUCTURE_PAINTERS = {
    "chalet": StructurePainter(_chalet, 10.4, 9.2, 1.7, (_TILES, _SHINGLE, _SLATE)),
    "cabin": StructurePainter(_cabin, 8.2, 7, 1.4, ((168, 52, 44), (112, 72, 48))),
    "barn": StructurePainter(_barn, 12, 9, 1.7, ((170, 66, 52), _SLATE)),
    "hut": StructurePainter(_hut, 4, 3.8, 0.8, (RED, _SHINGLE, BLUE, GREEN, YELLOW)),
    "chapel": StructurePainter(_chapel, 15, 10, 2.0, (_SLATE,)),
    "cloister": StructurePainter(_cloister, 18.4, 18.4, 2.0, (_TILES,)),
    "mill": StructurePainter(_mill, 11.4, 11, 1.6, (_TILES,)),
    "adobe": StructurePainter(_adobe, 9, 7.4, 1.3, ((40, 150, 160), RED)),
    "log_pile": StructurePainter(_log_pile, 8, 4.2, 0.8, (WOOD,)),
    "menhir": StructurePainter(_menhir, 3.4, 3.4, 0, ((184, 188, 196),), 4.9),
    "cow": StructurePainter(_cow, 2.8, 1.2, 0.45, ((136, 84, 48), DARK)),
    "jetty": StructurePainter(_jetty, 9, 2.5, 0.5, (WOOD,)),
    "rowboat": StructurePainter(_rowboat, 4, 1.7, 0.25, (PAPER, RED, YELLOW)),
    "windpump": StructurePainter(_windpump, 6, 3.4, 0, (PAPER,), 4.6),
    "snowman": StructurePainter(_snowman, 2.4, 2, 0.6, (RED, BLUE)),
    "bones": StructurePainter(_bones, 3.8, 1.8, 0.12, ((252, 248, 236),)),
}
