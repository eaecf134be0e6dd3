"""Painters of event structures: grandstands, boards, team vehicles, aircraft and skyway props."""

from math import cos, sin, tau

from racer.api import Color
from racer.game.art.brush import WHITE, lit, mix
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
    TEAM_COLORS,
    WOOD,
    YELLOW,
    LitBrush,
    StructurePainter,
    corners,
    ring,
    translucent,
)
from racer.game.art.stroke_font import PITCH, write

_SPONSORS = ("GRIPPA", "ZOLVEX", "DIFFLOCK", "KAMBRO", "YAWLINE", "TORQO", "SLYDE", "OKTAVO", "MUDLARK")
_LAMP = (255, 250, 206)


def _grandstand(brush: LitBrush, color: Color) -> None:
    brush.box(0, 0, 10.2, 9, lit(CONCRETE, -0.3))
    for row in range(6):
        y = 3.8 - row
        brush.box(0, y, 10.2, 0.82, lit(mix(color, DARK, 0.45), 0.035 * row))
    brush.box(0, 1.3, 0.8, 6, CONCRETE)
    for row in range(6):
        for seat in range(12):
            if brush.random.random() < 0.88:
                x = (seat - 5.5) * 0.76 + (0.42 if seat > 5 else -0.42)
                brush.person(
                    x + brush.random.uniform(-0.06, 0.06), 3.8 - row + brush.random.uniform(-0.1, 0.1)
                )
    brush.box(0, 4.4, 10.2, 0.22, PAPER)
    for bay in range(6):
        for side in (-1, 1):
            x = 1.7 * (bay - 2.5)
            canvas = PAPER if bay % 2 else color
            sail = [(x, -4.5), (x + side * 0.85, -4.5), (x + side * 0.85, -1.7), (x, -1.3)]
            brush.shape(sail, brush.facing(canvas, side, 0, 0.16))


def _floodlight(brush: LitBrush, color: Color) -> None:
    brush.cast_shadow([(0, 0), (0, 4.4)], 0.35)
    brush.cast_shadow([(-1.1, 4.6), (1.1, 4.6)], 1.0)
    for reach, opacity in ((5.2, 22), (3.8, 44), (2.4, 80)):
        brush.shape(
            [(-1.5, 0.4), (1.5, 0.4), (1.5 + 0.4 * reach, reach), (-1.5 - 0.4 * reach, reach)],
            translucent(_LAMP, opacity),
        )
    brush.disc(0, -0.5, 0.55, color)
    brush.box(0, 0.1, 3.4, 1.0, DARK, 0.2)
    for i in range(4):
        brush.disc(0.8 * (i - 1.5), 0.2, 0.32, _LAMP)


def _board(brush: LitBrush, color: Color, word: str) -> None:
    brush.box(0, 0, 7.6, 1.7, lit(color, -0.4))
    brush.box(0, 0, 7.4, 1.5, color)
    height = min(0.92, 6.8 / (PITCH * len(word)))
    is_pale = sum(color) > 480
    write(brush, word, 0, 0, height, DARK if is_pale else PAPER)


def _advert(brush: LitBrush, color: Color) -> None:
    # Items of one variant share a random seed, so the colour is mixed in to vary the sponsor.
    _board(brush, color, _SPONSORS[(brush.random.randrange(99) + sum(color)) % len(_SPONSORS)])


def _joker_board(brush: LitBrush, color: Color) -> None:
    _board(brush, color, "JOKER")


def _arrows(brush: LitBrush, color: Color) -> None:
    brush.box(0, 0, 3.2, 1.3, DARK)
    brush.box(0, 0, 3.0, 1.1, color)
    for x in (-0.9, 0, 0.9):
        brush.shape(
            [(x + u, v) for u, v in ((-0.4, 0.5), (0, 0.5), (0.42, 0), (0, -0.5), (-0.4, -0.5), (0.02, 0))],
            PAPER,
        )


def _lights(brush: LitBrush, color: Color) -> None:
    """Draw the tower of lights that stands on each side of a start or finish line."""
    brush.box(0, 0, 4.4, 3.4, color, 0.3)
    for i in range(6):
        for j in range(3):
            brush.box(0.64 * (i - 2.5), 0.64 * (j - 1.7), 0.64, 0.64, DARK if (i + j) % 2 else PAPER)
    brush.box(0, 1.15, 4.0, 0.9, DARK, 0.3)
    for i in range(5):
        brush.disc(0.76 * (i - 2), 1.15, 0.27, (90, 235, 130))


def _car(brush: LitBrush, color: Color, y: float = 0.0) -> None:
    brush.box(0, y, 4.0, 1.8, lit(color, -0.12), 0.55)
    brush.box(-0.25, y, 2.4, 1.5, GLASS, 0.4)
    brush.box(-0.35, y, 1.4, 1.4, color, 0.25)


def _truck(brush: LitBrush, color: Color) -> None:
    """Draw a team's transporter, with a car half under its awning."""
    _car(brush, color, 2.9)
    for i in range(8):
        brush.box(i - 4.4, 0.7, 1.02, 3.4, lit(PAPER if i % 2 else color, -0.08))
    brush.box(-0.9, -2.3, 8.8, 2.7, lit(color, -0.3))
    brush.box(-0.9, -2.3, 8.6, 2.4, PAPER)
    brush.shape([(-5.2, -3.5), (-1, -3.5), (1, -1.1), (-5.2, -1.1)], color)
    brush.box(4.5, -2.3, 1.8, 2.4, color, 0.4)
    brush.box(4.95, -2.3, 0.45, 2.0, GLASS, 0.1)
    for x, y in ((4.0, 0.4), (4.8, 0.9), (4.0, 1.4)):
        brush.disc(x, y, 0.42, DARK)
        brush.disc(x, y, 0.18, STEEL)
    brush.person(-3, 3.1)


def _tent(brush: LitBrush, color: Color) -> None:
    brush.facets(corners(0, 0, 3.6, 3.6), (0, 0), color)
    brush.facets(corners(0, 0, 1.3, 1.3), (0, 0), PAPER, 0.25)


def _van(brush: LitBrush, color: Color) -> None:
    brush.box(0, 0, 4.8, 2, lit(color, -0.2), 0.35)
    brush.box(1.38, 0, 0.75, 1.7, GLASS, 0.18)
    brush.box(-0.5, 0, 3.4, 1.7, color, 0.18)
    brush.box(-0.75, 0, 0.9, 0.75, mix(color, WHITE, 0.5), 0.1)


def _flag(brush: LitBrush, color: Color) -> None:
    for i, (sway, light) in enumerate(((0.15, 0.1), (-0.15, -0.15), (0.15, 0.1), (-0.15, -0.15))):
        x = 0.5 * i - 1
        brush.shape(
            [(x, -0.55 - sway), (x + 0.5, sway - 0.55), (x + 0.5, 0.55 + sway), (x, 0.55 - sway)],
            lit(color, light),
        )
    brush.line([(-1, -1), (-1, 0.5)], 0.14, PAPER)


def _marshal_post(brush: LitBrush, color: Color) -> None:
    brush.facets(ring([1.2] * 8, 0, -0.5, tau / 16), (0, -0.5), color)
    brush.shape([(0.5, 1.0), (1.4, 0.9), (1.5, 1.6), (0.6, 1.7)], YELLOW)
    brush.box(0, 1.1, 0.75, 0.42, color, 0.2)
    brush.disc(0, 1.15, 0.2, PAPER)


def _helicopter(brush: LitBrush, color: Color) -> None:
    brush.shape([(0, 0.45), (-5, 0.14), (-5, -0.14), (0, -0.45)], color)
    brush.box(-4.4, 0, 0.5, 1.8, PAPER, 0.2)
    for y in (-1.25, 1.25):
        brush.line([(-0.6, y), (2.4, y)], 0.16, DARK)
    brush.oval(1.1, 0, 2.2, 1.1, color)
    brush.oval(2.2, 0, 0.9, 0.8, GLASS)
    for tip in ring([4.0] * 4, 0.7, 0, 0.6):
        brush.line([(0.7, 0), tip], 0.26, DARK)
    brush.disc(0.7, 0, 0.35, STEEL)


def _balloon(brush: LitBrush, color: Color) -> None:
    """Draw a hot-air balloon from the side, since from above it would look like a parasol."""
    brush.line([(-0.8, -3), (-0.45, -4.3), (0.45, -4.3), (0.8, -3)], 0.08, DARK)
    brush.box(0, -4.5, 1.2, 0.9, WOOD, 0.2)
    profile = [(3.7 * sin(i * tau / 32), 1.2 + 3.7 * cos(i * tau / 32)) for i in range(12)] + [(0.85, -3.3)]
    for gore in range(7):
        sides = [sin((edge / 7 - 0.5) * tau / 2) for edge in (gore, gore + 1)]
        outline = [(sides[0] * x, y) for x, y in profile] + [(sides[1] * x, y) for x, y in reversed(profile)]
        brush.shape(outline, lit(YELLOW if gore % 2 else color, 0.2 - 0.075 * gore))


def _airship(brush: LitBrush, color: Color) -> None:
    brush.shape([(-5, 0), (-8.6, 3.2), (-10, 3.2), (-9.4, 0), (-10, -3.2), (-8.6, -3.2)], color)
    for y in (-3.5, 3.5):
        brush.box(0.5, y, 2.2, 0.9, color, 0.4)
    brush.oval(0.3, 0, 9.6, 3.3, lit(PAPER, -0.25))
    brush.oval(0.3, 0.4 * brush.sun[1], 9.3, 2.8, PAPER)
    brush.oval(8.6, 0, 1.3, 1.3, color)
    write(brush, "DIFFLOCK", 0, 0, 1.45, color)


def _planet(brush: LitBrush, color: Color) -> None:
    size = brush.random.uniform(1.8, 3.0)
    hoop = mix(color, WHITE, 0.5)
    orbit = [(1.75 * size * x, 0.55 * size * y + 0.5 * size * x) for x, y in ring([1.0] * 40)]
    ringed = brush.random.random() < 0.5
    brush.disc(0, 0, 1.25 * size, translucent(color, 34))
    if ringed:
        brush.line(orbit[:21], 0.3, lit(hoop, -0.3))
    brush.dome(0, 0, size, color)
    if ringed:
        brush.line([*orbit[20:], orbit[0]], 0.3, hoop)


def _solar_wing(brush: LitBrush, color: Color) -> None:
    brush.box(0, 0, 0.5, 12, STEEL)
    for row in range(3):
        for side in (-1, 1):
            x, y = 1.9 * side, 2.2 - 3.2 * row
            brush.box(x, y, 3.2, 2.9, (196, 160, 84))
            for u, v in corners(x, y, 1.5, 1.36):
                brush.box(u, v, 1.38, 1.24, lit(color, brush.random.uniform(-0.3, 0.0)))


def _beacon(brush: LitBrush, color: Color) -> None:
    for radius, opacity in ((2.2, 26), (1.6, 56), (1.1, 110)):
        brush.disc(0, 0, radius, translucent(color, opacity))
    brush.shape(ring([0.75] * 6), (30, 34, 60))
    brush.disc(0, 0, 0.42, mix(color, WHITE, 0.6))


STRUCTURE_PAINTERS = {
    "grandstand": StructurePainter(_grandstand, 10.2, 9, 1.5, (RED, BLUE)),
    "floodlight": StructurePainter(_floodlight, 3.4, 2, 0, (STEEL,), 5.4),
    "advert": StructurePainter(_advert, 7.6, 1.7, 0.5, (RED, BLUE, PAPER, ORANGE, GREEN, DARK)),
    "joker_board": StructurePainter(_joker_board, 7.6, 1.7, 0.5, (YELLOW,)),
    "arrows": StructurePainter(_arrows, 3.2, 1.3, 0.5, (RED,)),
    "lights": StructurePainter(_lights, 4.4, 3.4, 1.2, (RED,)),
    "truck": StructurePainter(_truck, 11, 7.8, 0.9, (RED, YELLOW, BLUE, ORANGE)),
    "car": StructurePainter(_car, 4, 1.8, 0.4, TEAM_COLORS),
    "tent": StructurePainter(_tent, 3.6, 3.6, 1.0, TEAM_COLORS),
    "van": StructurePainter(_van, 4.8, 2, 0.6, TEAM_COLORS),
    "flag": StructurePainter(_flag, 2.2, 2, 1.1, TEAM_COLORS),
    "marshal": StructurePainter(_marshal_post, 3, 3.4, 0.6, (ORANGE,)),
    "helicopter": StructurePainter(_helicopter, 10, 7, 0.8, (RED, YELLOW)),
    "balloon": StructurePainter(_balloon, 10, 10, 0, (RED, BLUE, ORANGE, (36, 170, 160))),
    "airship": StructurePainter(_airship, 20, 8, 4.0, (RED, BLUE)),
    "planet": StructurePainter(_planet, 11, 8, 0, ((236, 140, 96), (96, 176, 220), (190, 120, 220))),
    "solar_wing": StructurePainter(_solar_wing, 7, 12, 0, ((56, 96, 210),)),
    "beacon": StructurePainter(_beacon, 2, 2, 0, ((255, 84, 190),), 2.3),
}
