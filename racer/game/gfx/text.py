"""Sets text in the game's type."""

from functools import lru_cache

import pygame

from racer.api import Color

ALIGNED = {"left": 0.0, "center": 0.5, "right": 1.0}
"""The share of a text that lies to the left of its point."""
MAX_TEXT = 300


@lru_cache(maxsize=64)
def font(pixels: int) -> pygame.font.Font:
    """The game's type. Its digits are all one width, so figures hold still."""
    pygame.font.init()
    return pygame.font.Font(pygame.font.get_default_font(), max(6, min(400, pixels)))


@lru_cache(maxsize=1500)
def lettering(text: str, color: Color, pixels: int) -> pygame.Surface:
    """An image of one line of text."""
    fine = _fineness(pixels)
    image = font(fine * pixels).render(text[:MAX_TEXT].replace("\0", "").replace("\n", " "), True, color)
    return pygame.transform.smoothscale_by(image, 1 / fine) if fine > 1 and image.width > 1 else image


@lru_cache(maxsize=500)
def text_width(text: str, pixels: int) -> float:
    """The width of its image, without making one."""
    fine = _fineness(pixels)
    return font(fine * pixels).size(text.replace("\0", ""))[0] / fine


def _fineness(pixels: int) -> int:
    """Small type is set larger and shrunk, since whole-pixel letter spacing would break its words up."""
    return 2 if pixels < 20 else 1
