"""Text rendering in the game's font."""

from functools import lru_cache

import pygame

from racer.api import Color

ALIGNED = {"left": 0.0, "center": 0.5, "right": 1.0}
"""The share of a text that lies to the left of its point."""
MAX_TEXT_LENGTH = 300


@lru_cache(maxsize=64)
def font(pixels: int) -> pygame.font.Font:
    """The game's font. Its digits are all one width, so changing numbers do not jitter."""
    pygame.font.init()
    return pygame.font.Font(pygame.font.get_default_font(), max(6, min(400, pixels)))


@lru_cache(maxsize=1500)
def render_text(text: str, color: Color, pixels: int) -> pygame.Surface:
    """An image of one line of text."""
    factor = _oversampling(pixels)
    image = font(factor * pixels).render(
        text[:MAX_TEXT_LENGTH].replace("\0", "").replace("\n", " "), True, color
    )
    return pygame.transform.smoothscale_by(image, 1 / factor) if factor > 1 and image.width > 1 else image


@lru_cache(maxsize=500)
def text_width(text: str, pixels: int) -> float:
    """The width of a text in pixels, without rendering it."""
    factor = _oversampling(pixels)
    return font(factor * pixels).size(text.replace("\0", ""))[0] / factor


def _oversampling(pixels: int) -> int:
    """Small text is rendered larger and shrunk, since whole-pixel letter spacing would break up words."""
    return 2 if pixels < 20 else 1
