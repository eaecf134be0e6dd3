"""The trophy image."""

from functools import lru_cache
from math import cos, pi, sin

import pygame

from racer.api import Color
from racer.game.art.brush import Brush, lit

UNWON_COLOR = (44, 52, 66)


@lru_cache(maxsize=16)
def paint_trophy(pixels: int, metal: Color) -> pygame.Surface:
    """Return an image of a trophy cup, `pixels` high, in the colour `metal`."""
    brush = Brush(2.2, 2.0, pixels / 2, metal)
    shade = lit(metal, -0.28)
    for side in (-1, 1):
        for step in range(41):
            turn = pi * (0.62 - 1.25 * step / 40)
            brush.disc(side * (0.6 + 0.3 * cos(turn)), 0.42 + 0.3 * sin(turn), 0.055, shade)
    bowl = [(0.6 * cos(pi * i / 24), 0.55 - 0.8 * sin(pi * i / 24)) for i in range(25)]
    brush.polygon([(-0.09, 0), (0.09, 0), (0.1, -0.48), (0.3, -0.66), (-0.3, -0.66), (-0.1, -0.48)], shade)
    brush.polygon([(0.6, 0.88), *bowl, (-0.6, 0.88)], metal)
    brush.polygon(
        [(0.6, 0.88), *bowl[:13], *((0.55 * x, y) for x, y in reversed(bowl[:13])), (0.33, 0.88)],
        lit(metal, -0.14),
    )
    brush.rect(-0.36, 0.5, 0.09, 0.5, lit(metal, 0.35), 0.04)
    brush.rect(0, 0.88, 1.34, 0.12, lit(metal, 0.12), 0.05)
    brush.rect(0, -0.8, 0.9, 0.3, lit(metal, -0.55), 0.05)
    brush.rect(0, -0.8, 0.44, 0.12, metal, 0.02)
    return brush.finish()
