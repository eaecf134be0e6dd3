"""Painters of port and gasworks structures."""

from racer.api import Color
from racer.game.art.brush import lit
from racer.game.art.props.lit_brush import (
    BLUE,
    CONCRETE,
    DARK,
    GLASS,
    GREEN,
    ORANGE,
    PAPER,
    RED,
    STEEL,
    YELLOW,
    LitBrush,
    StructurePainter,
    ring,
)

_CARGO = ((200, 72, 52), (40, 110, 180), (236, 164, 44), (36, 146, 132), (222, 222, 214), (226, 112, 44))
_RUST = (168, 92, 56)
_BRICK = (168, 78, 58)


def _crate(brush: LitBrush, x: float, y: float, length: float, color: Color) -> None:
    brush.box(x, y, length, 2.4, lit(color, -0.35))
    brush.box(x, y, length - 0.24, 2.16, color)
    ribs = round(length / 0.5) - 2
    for i in range(ribs):
        brush.box(x + 0.5 * (i - (ribs - 1) / 2), y, 0.16, 1.8, lit(color, -0.14))


def _container(brush: LitBrush, color: Color) -> None:
    random = brush.random
    for y in (-2.55, 0, 2.55):
        for x, length in random.choice(([(0.0, 11.0)], [(-2.8, 5.4), (2.8, 5.4)])):
            paint = _CARGO[(random.randrange(99) + sum(color)) % len(_CARGO)]
            _crate(brush, x, y, length, lit(paint, -0.12))
    x, y = random.choice((-2.6, 2.6)), random.choice((-1.3, 1.3))
    brush.box(x - 0.5 * brush.sun[0], y - 0.5 * brush.sun[1], 5.6, 2.6, (52, 52, 66))
    _crate(brush, x, y, 5.4, lit(color, 0.06))


def _crane(brush: LitBrush, color: Color) -> None:
    """Draw a dock crane, with its jib along the x axis."""
    for y in (-2.6, 2.6):
        brush.box(-5.5, y, 6, 0.8, lit(color, -0.35), 0.2)
    brush.box(-5.5, 0, 3.6, 5.2, lit(color, -0.5))
    _crate(brush, 7.4, 0, 5.2, BLUE)
    brush.line([(-4, 0.9), (8.6, 0.4), (8.6, -0.4), (-4, -0.9)], 0.3, color)
    brush.line([(-4 + 1.05 * i, (0.9 - 0.04 * i) * (-1) ** i) for i in range(13)], 0.18, color)
    brush.block(-9, 0, 1.8, 3.2, CONCRETE, 0.1)
    brush.block(-6, 0, 4.4, 3, color)
    brush.box(-4.3, 0.7, 0.8, 1.2, GLASS)


def _barge(brush: LitBrush, color: Color) -> None:
    half = [(-11, 2.2), (-10, 3.3), (6, 3.3), (9, 2.2), (11, 0)]
    hull = half + [(x, -y) for x, y in reversed(half)]
    brush.shape(hull, color)
    brush.shape([(0.96 * x, 0.88 * y) for x, y in hull], (104, 124, 116))
    for x in (-2.4, 3.2):
        for y in (-1.25, 1.25):
            _crate(brush, x, y, 5.4, brush.random.choice(_CARGO))
    brush.block(-7.7, 0, 3.6, 4.8, PAPER, 0.4)
    brush.box(-6.4, 0, 0.5, 4.2, GLASS)
    brush.disc(-8.3, 0, 0.8, color)
    brush.disc(-8.3, 0, 0.45, DARK)
    brush.disc(8.2, 0, 0.5, YELLOW)


def _gas_holder(brush: LitBrush, color: Color) -> None:
    """Draw a gas holder: a drum inside a ring of columns."""
    columns = ring([10.3] * 16)
    brush.disc(0, 0, 9.7, lit(color, -0.5))
    for radius, light, contrast in ((9.2, -0.08, 0.3), (6.4, 0.02, 0.2), (3.4, 0.1, 0.12)):
        brush.disc(0, 0, radius + 0.12, lit(color, -0.3))
        brush.facets(ring([radius] * 32), (0, 0), lit(color, light), contrast)
    for x, y in columns:
        brush.line([(0.33 * x, 0.33 * y), (0.88 * x, 0.88 * y)], 0.08, lit(color, -0.3))
    brush.line([*columns, columns[0]], 0.4, _RUST)
    for x, y in columns:
        brush.dome(x, y, 0.6, _RUST)
    brush.dome(0, 0, 0.9, PAPER)


def _tank(brush: LitBrush, color: Color) -> None:
    brush.disc(0, 0, 3.45, lit(color, -0.4))
    brush.facets(ring([3.25] * 16), (0, 0), color, 0.36)
    brush.line(ring([3.2] * 24)[:9], 0.4, YELLOW)
    brush.disc(0, 0, 1.3, lit(color, -0.25))
    brush.disc(0, 0, 1.15, lit(color, 0.1))
    brush.dome(0, 0, 0.45, RED)


def _chimney(brush: LitBrush, color: Color) -> None:
    brush.cast_shadow([(0, 0), (0, 6.5)], 2.8)
    brush.box(0, 0, 4.2, 4.2, lit(color, -0.2))
    brush.facets(ring([1.9] * 12), (0, 0), color, 0.5)
    brush.disc(0, 0, 1.3, PAPER)
    brush.disc(0, 0, 0.95, DARK)


def _pipes(brush: LitBrush, color: Color) -> None:
    for x in (-2, 2):
        brush.box(x, 0, 0.5, 3.2, lit(CONCRETE, -0.3))
    for y, width, paint in ((-0.9, 0.85, color), (0.1, 0.6, STEEL), (0.95, 0.6, _RUST)):
        brush.box(0, y, 8.2, width, lit(paint, -0.3))
        brush.box(0, y + 0.15 * width * brush.sun[1], 8.2, 0.55 * width, paint)
        brush.box(brush.random.uniform(-3, 3), y, 0.25, width + 0.2, lit(paint, -0.4))
    if brush.random.random() < 0.5:
        brush.disc(0, -0.9, 0.55, RED)
        brush.disc(0, -0.9, 0.3, DARK)


def _drums(brush: LitBrush, color: Color) -> None:
    for x, y in brush.random.sample([(i * 0.95, j * 0.95) for i in (-1, 0, 1) for j in (-0.5, 0.5)], 5):
        paint = brush.random.choice((color, color, _RUST))
        brush.disc(x, y, 0.46, lit(paint, -0.35))
        brush.disc(x, y, 0.35, paint)
        brush.disc(x + 0.14, y + 0.1, 0.07, DARK)


def _shed(brush: LitBrush, color: Color) -> None:
    brush.roof(0, 0, 17.6, 9.6, color)
    for x in (-6.3, -2.1, 2.1, 6.3):
        for side in (-1, 1):
            brush.box(x, side * 2.5, 1.6, 2.4, brush.facing((178, 214, 228), 0, side))
        brush.dome(x, 0, 0.5, STEEL)


STRUCTURE_PAINTERS = {
    "container": StructurePainter(_container, 11.2, 7.6, 1.4, _CARGO),
    "crane": StructurePainter(_crane, 20.4, 6.2, 3.0, (YELLOW,)),
    "barge": StructurePainter(_barge, 22, 6.8, 1.0, (RED, (32, 48, 84))),
    "holder": StructurePainter(_gas_holder, 22, 22, 3.2, ((112, 164, 156),)),
    "tank": StructurePainter(_tank, 7, 7, 1.8, ((226, 228, 226), (226, 228, 226), (132, 180, 172))),
    "chimney": StructurePainter(_chimney, 4.4, 4.4, 0, (_BRICK,), 8.0),
    "pipes": StructurePainter(_pipes, 8.2, 3.2, 0.7, (YELLOW,)),
    "drums": StructurePainter(_drums, 3, 2, 0.4, (BLUE, GREEN, ORANGE)),
    "shed": StructurePainter(_shed, 18, 10, 1.9, ((120, 136, 156), _BRICK)),
}
