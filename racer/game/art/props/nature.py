"""Painters of plants, rocks and ground details. In each function, `r` is the item's radius in metres."""

from math import tau
from random import Random

from racer.api import Color
from racer.game.art.brush import SUN, WHITE, Brush, lit, mix
from racer.game.art.props.lit_brush import CONCRETE, DARK, SNOW, WOOD, LitBrush, ring, translucent

_SNOW_SHADE = (184, 203, 228)


def conifer(brush: Brush, r: float, color: Color, random: Random) -> None:
    """Draw a conifer with three tiers of branches."""
    for tier, share in enumerate((0.96, 0.7, 0.42)):
        reach = [r * share * random.uniform(0.9, 1.0) * (0.76 if i % 2 else 1) for i in range(22 - 4 * tier)]
        turn = random.uniform(0, tau)
        if tier:
            under = ring(reach, -SUN[0] * r * 0.09, -SUN[1] * r * 0.09, turn)
            brush.polygon(under, lit(color, -0.34))
        LitBrush(brush, random).facets(ring(reach, 0, 0, turn), (0, 0), lit(color, 0.06 * tier), 0.24)


def broadleaf(brush: Brush, r: float, color: Color, random: Random) -> None:
    """Draw the round crown of a broadleaf tree, or a bush."""
    for light, spread, shift, count in ((-0.3, 0.6, 0.0, 9), (0.0, 0.5, 0.12, 8), (0.14, 0.28, 0.28, 6)):
        x, y = SUN[0] * r * shift, SUN[1] * r * shift
        brush.disc(x, y, r * spread, lit(color, light))
        for px, py in ring([r * spread] * count, x, y, random.uniform(0, tau)):
            brush.disc(px, py, r * spread * random.uniform(0.48, 0.64), lit(color, light))
    for _ in range(5):
        x, y = (r * (0.36 * toward + random.uniform(-0.25, 0.25)) for toward in SUN)
        brush.disc(x, y, r * random.uniform(0.05, 0.1), lit(color, 0.28))


def rock(brush: Brush, r: float, color: Color, random: Random) -> None:
    """Draw a flat-topped boulder."""
    outline = ring([r * random.uniform(0.72, 0.98) for _ in range(7)], 0, 0, random.uniform(0, tau))
    LitBrush(brush, random).facets(outline, (0, 0), color, 0.4)
    brush.polygon(
        [(0.52 * x + 0.1 * r * SUN[0], 0.52 * y + 0.1 * r * SUN[1]) for x, y in outline], lit(color, 0.14)
    )


def tuft(brush: Brush, r: float, color: Color, random: Random) -> None:
    """Draw a tuft of long grass."""
    for _ in range(4):
        x, y = random.uniform(-0.6, 0.6) * r, random.uniform(-0.7, 0.2) * r
        for lean in (-0.2, 0.0, 0.2):
            brush.polygon([(x - 0.05 * r, y), (x + 0.05 * r, y), (x + lean * r, y + 0.36 * r)], color)


def flowers(brush: Brush, r: float, color: Color, random: Random) -> None:
    """Draw a scatter of flowers of one colour."""
    for _ in range(7):
        x, y = random.uniform(-0.8, 0.8) * r, random.uniform(-0.8, 0.8) * r
        brush.disc(x, y, random.uniform(0.06, 0.1), color)


def snowy_conifer(brush: Brush, r: float, color: Color, random: Random) -> None:
    """Draw a conifer under snow, green only at the tips of its branches."""
    for share in (0.96, 0.68, 0.38):
        snowy_bough(brush, r * share, color, random)


def snowy_bough(brush: Brush, r: float, color: Color, random: Random) -> None:
    """Draw one tier of a snow-covered conifer's branches."""
    lit_brush = LitBrush(brush, random)
    turn = random.uniform(0, tau)
    reach = [r * random.uniform(0.88, 1.0) * (0.74 if i % 2 else 1) for i in range(2 * round(5 + 1.8 * r))]
    lit_brush.facets(ring(reach, 0, 0, turn), (0, 0), color, 0.24)
    load = ring(
        [length * random.uniform(0.66, 0.86) for length in reach], 0.05 * r * SUN[0], 0.05 * r * SUN[1], turn
    )
    for start, end in zip(load, load[1:] + load[:1], strict=True):
        sunny = (start[0] + end[0]) * SUN[0] + (start[1] + end[1]) * SUN[1] > -0.3 * r
        lit_brush.shape([start, end, (0, 0)], SNOW if sunny else _SNOW_SHADE)


def capped_rock(brush: Brush, r: float, color: Color, random: Random) -> None:
    """Draw a rock with snow on top."""
    rock(brush, r, color, random)
    brush.polygon(
        ring([r * random.uniform(0.42, 0.66) for _ in range(8)], 0.1 * r * SUN[0], 0.1 * r * SUN[1]), SNOW
    )


def cactus(brush: Brush, r: float, color: Color, random: Random) -> None:
    """Draw a cactus. The cactus leans back, since from directly above it would be a dot."""
    lit_brush = LitBrush(brush, random, r / 2.6)
    left, right = random.uniform(0.7, 1.3), random.uniform(0.7, 1.3)
    limbs = [
        [(0.0, left), (-0.55, left), (-0.7, left + 0.2), (-0.7, left + 0.8)],
        [(0.0, right), (0.55, right), (0.7, right + 0.2), (0.7, right + 0.7)],
        [(0.0, 0.0), (0.0, 2.3)],
    ]
    for limb in limbs:
        lit_brush.cast_shadow(limb, 0.46)
    for width, light, shift in ((0.52, -0.25, 0.0), (0.32, 0.03, -0.07), (0.08, 0.3, -0.1)):
        for limb in limbs:
            lit_brush.line([(x + shift, 0.9 * y) for x, y in limb], width, lit(color, light))
    lit_brush.disc(0, 2.25, 0.13, (250, 120, 140))


def agave(brush: Brush, r: float, color: Color, random: Random) -> None:
    """Draw an agave: a rosette of spikes."""
    for share, light in ((1.0, -0.1), (0.6, 0.18)):
        spikes = [r * share * (0.28 if i % 2 else random.uniform(0.8, 1)) for i in range(18)]
        LitBrush(brush, random).facets(ring(spikes, 0, 0, random.uniform(0, tau)), (0, 0), lit(color, light))


def pebbles(brush: Brush, r: float, color: Color, random: Random) -> None:
    """Draw a few small stones."""
    for _ in range(5):
        x, y = random.uniform(-0.75, 0.75) * r, random.uniform(-0.75, 0.75) * r
        LitBrush(brush, random).dome(x, y, random.uniform(0.09, 0.2), color)


def stump(brush: Brush, r: float, color: Color, random: Random) -> None:
    """Draw a tree stump."""
    brush.polygon(ring([r * (0.6 if i % 2 else random.uniform(0.8, 1)) for i in range(12)]), lit(WOOD, -0.3))
    for share, light in ((0.55, 0.55), (0.34, 0.3), (0.22, 0.55)):
        brush.disc(0, 0, share * r, lit(WOOD, light))


def reeds(brush: Brush, r: float, color: Color, random: Random) -> None:
    """Draw a clump of bulrushes."""
    lit_brush = LitBrush(brush, random, r)
    for stem in range(12):
        x, y = random.uniform(-0.6, 0.6), random.uniform(-0.9, 0.0)
        tip = (x + random.uniform(-0.25, 0.25), y + random.uniform(0.5, 0.8))
        lit_brush.line([(x, y), tip], 0.07, lit(color, random.uniform(-0.15, 0.3)))
        if stem % 3 == 0:
            lit_brush.line([tip, (tip[0], tip[1] + 0.12)], 0.12, lit(WOOD, -0.3))


def lilies(brush: Brush, r: float, color: Color, random: Random) -> None:
    """Draw four lily pads and one flower."""
    for x, y in ring([r * random.uniform(0.3, 0.66) for _ in range(4)]):
        pad = ring([0.0] + [r * random.uniform(0.22, 0.32)] * 13, x, y, random.uniform(0, tau))
        brush.polygon(pad, lit(color, random.uniform(0.05, 0.3)))
    brush.disc(x, y, 0.13 * r, (252, 214, 226))


def ripples(brush: Brush, r: float, color: Color, random: Random) -> None:
    """Draw two or three glints on water."""
    for y in (-0.4, 0.0, 0.4)[: random.randint(2, 3)]:
        x = random.uniform(-0.4, 0.4) * r
        length = random.uniform(0.5, 1.1) * r
        brush.rect(x, y * r, length, 0.13, translucent(color, 90), 0.06)


def crack(brush: Brush, r: float, color: Color, random: Random) -> None:
    """Draw a star of cracks in ice."""
    lit_brush = LitBrush(brush, random, r)
    for x, y in ring([random.uniform(0.5, 0.95) for _ in range(3)], 0, 0, random.uniform(0, tau)):
        kinks = [(t * x + random.uniform(-0.1, 0.1), t * y + random.uniform(-0.1, 0.1)) for t in (0.3, 0.6)]
        lit_brush.line([(0, 0), *kinks, (x, y)], 0.08 / r, translucent(color, 170))


def stain(brush: Brush, r: float, color: Color, random: Random) -> None:
    """Draw an oil stain."""
    for size in (0.5, 0.35, 0.3, 0.1, 0.08):
        x, y = (random.uniform(-1, 1) * (0.75 - size) * r for _ in range(2))
        brush.disc(x, y, size * r, translucent(DARK, 30))


def drain(brush: Brush, r: float, color: Color, random: Random) -> None:
    """Draw the iron grating of a drain."""
    brush.rect(0, 0, 1.9 * r, 1.3 * r, lit(CONCRETE, -0.35), 0.1)
    for bar in range(4):
        brush.rect(0.4 * r * (bar - 1.5), 0, 0.2 * r, 0.9 * r, DARK)


def stars(brush: Brush, r: float, color: Color, random: Random) -> None:
    """Draw a few faint stars, and one bright star if `r` is less than 2."""
    for _ in range(4):
        x, y = random.uniform(-0.9, 0.9) * r, random.uniform(-0.9, 0.9) * r
        size = random.uniform(0.05, 0.11)
        opacity = random.randint(110, 240)
        brush.disc(x, y, size, translucent(mix(color, WHITE, 0.6), opacity))
    if r < 2:
        brush.polygon(ring([0.55, 0.13] * 4), mix(color, WHITE, 0.8))
