"""What stands in a port or a gasworks."""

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
_RUST, _BRICK = (168, 92, 56), (168, 78, 58)


def _crate(pen: LitBrush, x: float, y: float, length: float, color: Color) -> None:
    pen.box(x, y, length, 2.4, lit(color, -0.35))
    pen.box(x, y, length - 0.24, 2.16, color)
    ribs = round(length / 0.5) - 2
    for i in range(ribs):
        pen.box(x + 0.5 * (i - (ribs - 1) / 2), y, 0.16, 1.8, lit(color, -0.14))


def _container(pen: LitBrush, color: Color) -> None:
    random = pen.random
    for y in (-2.55, 0, 2.55):
        for x, length in random.choice(([(0.0, 11.0)], [(-2.8, 5.4), (2.8, 5.4)])):
            _crate(pen, x, y, length, lit(_CARGO[(random.randrange(99) + sum(color)) % len(_CARGO)], -0.12))
    x, y = random.choice((-2.6, 2.6)), random.choice((-1.3, 1.3))
    pen.box(x - 0.5 * pen.sun[0], y - 0.5 * pen.sun[1], 5.6, 2.6, (52, 52, 66))
    _crate(pen, x, y, 5.4, lit(color, 0.06))


def _crane(pen: LitBrush, color: Color) -> None:
    """The jib points along x."""
    for y in (-2.6, 2.6):
        pen.box(-5.5, y, 6, 0.8, lit(color, -0.35), 0.2)
    pen.box(-5.5, 0, 3.6, 5.2, lit(color, -0.5))
    _crate(pen, 7.4, 0, 5.2, BLUE)
    pen.line([(-4, 0.9), (8.6, 0.4), (8.6, -0.4), (-4, -0.9)], 0.3, color)
    pen.line([(-4 + 1.05 * i, (0.9 - 0.04 * i) * (-1) ** i) for i in range(13)], 0.18, color)
    pen.block(-9, 0, 1.8, 3.2, CONCRETE, 0.1)
    pen.block(-6, 0, 4.4, 3, color)
    pen.box(-4.3, 0.7, 0.8, 1.2, GLASS)


def _barge(pen: LitBrush, color: Color) -> None:
    half = [(-11, 2.2), (-10, 3.3), (6, 3.3), (9, 2.2), (11, 0)]
    hull = half + [(x, -y) for x, y in reversed(half)]
    pen.shape(hull, color)
    pen.shape([(0.96 * x, 0.88 * y) for x, y in hull], (104, 124, 116))
    for x in (-2.4, 3.2):
        for y in (-1.25, 1.25):
            _crate(pen, x, y, 5.4, pen.random.choice(_CARGO))
    pen.block(-7.7, 0, 3.6, 4.8, PAPER, 0.4)
    pen.box(-6.4, 0, 0.5, 4.2, GLASS)
    pen.disc(-8.3, 0, 0.8, color)
    pen.disc(-8.3, 0, 0.45, DARK)
    pen.disc(8.2, 0, 0.5, YELLOW)


def _holder(pen: LitBrush, color: Color) -> None:
    """A drum that rises inside a ring of columns."""
    columns = ring([10.3] * 16)
    pen.disc(0, 0, 9.7, lit(color, -0.5))
    for radius, light, contrast in ((9.2, -0.08, 0.3), (6.4, 0.02, 0.2), (3.4, 0.1, 0.12)):
        pen.disc(0, 0, radius + 0.12, lit(color, -0.3))
        pen.facets(ring([radius] * 32), (0, 0), lit(color, light), contrast)
    for x, y in columns:
        pen.line([(0.33 * x, 0.33 * y), (0.88 * x, 0.88 * y)], 0.08, lit(color, -0.3))
    pen.line([*columns, columns[0]], 0.4, _RUST)
    for x, y in columns:
        pen.dome(x, y, 0.6, _RUST)
    pen.dome(0, 0, 0.9, PAPER)


def _tank(pen: LitBrush, color: Color) -> None:
    pen.disc(0, 0, 3.45, lit(color, -0.4))
    pen.facets(ring([3.25] * 16), (0, 0), color, 0.36)
    pen.line(ring([3.2] * 24)[:9], 0.4, YELLOW)
    pen.disc(0, 0, 1.3, lit(color, -0.25))
    pen.disc(0, 0, 1.15, lit(color, 0.1))
    pen.dome(0, 0, 0.45, RED)


def _chimney(pen: LitBrush, color: Color) -> None:
    pen.cast([(0, 0), (0, 6.5)], 2.8)
    pen.box(0, 0, 4.2, 4.2, lit(color, -0.2))
    pen.facets(ring([1.9] * 12), (0, 0), color, 0.5)
    pen.disc(0, 0, 1.3, PAPER)
    pen.disc(0, 0, 0.95, DARK)


def _pipes(pen: LitBrush, color: Color) -> None:
    for x in (-2, 2):
        pen.box(x, 0, 0.5, 3.2, lit(CONCRETE, -0.3))
    for y, width, paint in ((-0.9, 0.85, color), (0.1, 0.6, STEEL), (0.95, 0.6, _RUST)):
        pen.box(0, y, 8.2, width, lit(paint, -0.3))
        pen.box(0, y + 0.15 * width * pen.sun[1], 8.2, 0.55 * width, paint)
        pen.box(pen.random.uniform(-3, 3), y, 0.25, width + 0.2, lit(paint, -0.4))
    if pen.random.random() < 0.5:
        pen.disc(0, -0.9, 0.55, RED)
        pen.disc(0, -0.9, 0.3, DARK)


def _drums(pen: LitBrush, color: Color) -> None:
    for x, y in pen.random.sample([(i * 0.95, j * 0.95) for i in (-1, 0, 1) for j in (-0.5, 0.5)], 5):
        paint = pen.random.choice((color, color, _RUST))
        pen.disc(x, y, 0.46, lit(paint, -0.35))
        pen.disc(x, y, 0.35, paint)
        pen.disc(x + 0.14, y + 0.1, 0.07, DARK)


def _shed(pen: LitBrush, color: Color) -> None:
    pen.roof(0, 0, 17.6, 9.6, color)
    for x in (-6.3, -2.1, 2.1, 6.3):
        for side in (-1, 1):
            pen.box(x, side * 2.5, 1.6, 2.4, pen.facing((178, 214, 228), 0, side))
        pen.dome(x, 0, 0.5, STEEL)


DESIGNS = {
    "container": StructurePainter(_container, 11.2, 7.6, 1.4, _CARGO),
    "crane": StructurePainter(_crane, 20.4, 6.2, 3.0, (YELLOW,)),
    "barge": StructurePainter(_barge, 22, 6.8, 1.0, (RED, (32, 48, 84))),
    "holder": StructurePainter(_holder, 22, 22, 3.2, ((112, 164, 156),)),
    "tank": StructurePainter(_tank, 7, 7, 1.8, ((226, 228, 226), (226, 228, 226), (132, 180, 172))),
    "chimney": StructurePainter(_chimney, 4.4, 4.4, 0, (_BRICK,), 8.0),
    "pipes": StructurePainter(_pipes, 8.2, 3.2, 0.7, (YELLOW,)),
    "drums": StructurePainter(_drums, 3, 2, 0.4, (BLUE, GREEN, ORANGE)),
    "shed": StructurePainter(_shed, 18, 10, 1.9, ((120, 136, 156), _BRICK)),
}
