"""The game's logo, its icon, and the gradient behind the title's menu."""

from functools import lru_cache
from math import cos, sin, tau

import numpy as np
import pygame

from racer.api import Palette
from racer.game.art.brush import Brush
from racer.game.gfx.font import render_text, text_width


@lru_cache(maxsize=2)
def paint_logo(pixels: int) -> pygame.Surface:
    """Return an image of the game's name, with a font size of `pixels`."""
    image = render_text("DIFFLOCK", Palette.TORQUE, pixels, heading=True).copy()
    image.fill((0, 0, 0, 0))
    image.blit(render_text("DIFF", Palette.TEXT, pixels, heading=True))
    left = text_width("DIFF", pixels, heading=True) - 0.12 * pixels
    image.blit(render_text("LOCK", Palette.TORQUE, pixels, heading=True), (left, 0))
    return image


def paint_icon(pixels: int = 64) -> pygame.Surface:
    """Return the window icon: a differential's crown wheel, shown two thirds locked."""
    brush = Brush(2, 2, pixels / 2, Palette.TORQUE)
    teeth = [(tau * i / 40, 0.98 if i % 4 < 2 else 0.78) for i in range(40)]
    brush.polygon([(reach * cos(a), reach * sin(a)) for a, reach in teeth], Palette.TORQUE)
    brush.disc(0, 0, 0.62, Palette.PANEL)
    arc = [(0.5 * sin(tau * i / 30), 0.5 * cos(tau * i / 30)) for i in range(21)]
    brush.polygon([(0, 0), *arc], Palette.LOCK)
    brush.disc(0, 0, 0.24, Palette.PANEL)
    return brush.finish()


def paint_shade() -> pygame.Surface:
    """Return the gradient behind the title screen's menu: dark at the left, transparent at the right."""
    image = pygame.Surface((256, 2), pygame.SRCALPHA)
    image.fill((*Palette.PANEL, 0))
    fade = ((1 - np.linspace(0, 1, 256)) / 0.55).clip(0, 1)
    pygame.surfarray.pixels_alpha(image)[:] = (225 * fade * fade * (3 - 2 * fade)).astype(np.uint8)[:, None]
    return image
