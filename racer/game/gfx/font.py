"""Text rendering: Fjalla One, slanted, for headings and figures, Inconsolata for code, and else Roboto."""

import re
from functools import lru_cache
from importlib.resources import files
from math import ceil

import pygame

from racer.api import Color

ALIGNED = {"left": 0.0, "center": 0.5, "right": 1.0}
"""For each alignment, the fraction of a text's width that lies to the left of the anchor point."""
MAX_TEXT_LENGTH = 300
_FOLDER = files("racer.game.gfx") / "fonts"
_BODY = str(_FOLDER / "Roboto-Medium.ttf")
_HEADING = str(_FOLDER / "FjallaOne-Regular.ttf")
_FALLBACK_HEADING = str(_FOLDER / "Roboto-BoldItalic.ttf")
"""The font for a heading with letters that Fjalla One lacks, such as Greek and Cyrillic letters."""
_CODE = str(_FOLDER / "Inconsolata-Regular.ttf")
_IN_HEADING_FONT = re.compile("[ -~\xa1-\xac\xae-\xff…–—‘’“”]*")
_DIGIT_OR_WORDS = re.compile(r"\d|\D+")


@lru_cache(maxsize=128)
def _font(path: str, pixels: int, slanted: bool = False) -> pygame.font.Font:
    pygame.font.init()
    font = pygame.font.Font(path, max(6, min(400, pixels)))
    font.italic = slanted
    return font


def _font_path(text: str, heading: bool) -> str:
    if not heading:
        return _BODY
    return _HEADING if _IN_HEADING_FONT.fullmatch(text) else _FALLBACK_HEADING


def _one_line(text: str) -> str:
    return text[:MAX_TEXT_LENGTH].replace("\0", "").replace("\n", " ")


@lru_cache(maxsize=500)
def _piece_width(piece: str, pixels: int) -> int:
    return _font(_HEADING, pixels).size(piece)[0]


@lru_cache(maxsize=300)
def _piece_image(piece: str, color: Color, pixels: int) -> pygame.Surface:
    return _font(_HEADING, pixels, slanted=True).render(piece, True, color)


def _heading_pieces(text: str, pixels: int) -> tuple[list[tuple[str, int]], int]:
    """Lay out a heading as pieces, each a single digit or a run of other characters.

    Return a list of (piece, x offset) pairs, and the total width, in pixels. `pixels` is the font size. The
    heading font's digits differ in width, so each digit is centred in the width of a 0. That stops a changing
    number from jittering.
    """
    pieces = []
    x = 0
    for piece in _DIGIT_OR_WORDS.findall(text):
        width = _piece_width(piece, pixels)
        cell = _piece_width("0", pixels) if piece.isdecimal() else width
        pieces.append((piece, x + (cell - width) // 2))
        x += cell
    return pieces, x


def _render_heading(text: str, color: Color, pixels: int) -> pygame.Surface:
    font = _font(_HEADING, pixels, slanted=True)
    pieces, width = _heading_pieces(text, pixels)
    # The slant pushes the top of the last letter past the measured width.
    image = pygame.Surface((width + ceil(0.2 * pixels), font.get_height()), pygame.SRCALPHA)
    image.fill((*color, 0))
    for piece, x in pieces:
        image.blit(_piece_image(piece, color, pixels), (x, 0))
    return image


@lru_cache(maxsize=600)
def render_text(text: str, color: Color, pixels: int, heading: bool = False) -> pygame.Surface:
    """Return an image of one line of text, with a font size of `pixels`. All digits have the same width."""
    text = _one_line(text)
    factor = _oversampling(pixels)
    path = _font_path(text, heading)
    if path == _HEADING:
        image = _render_heading(text, color, factor * pixels)
    else:
        image = _font(path, factor * pixels).render(text, True, color)
    if factor > 1 and image.width > 1:
        return pygame.transform.smoothscale_by(image, 1 / factor)
    return image


@lru_cache(maxsize=600)
def render_code(spans: tuple[tuple[str, Color], ...], pixels: int, alpha: int = 255) -> pygame.Surface:
    """Return an image of coloured pieces of code on one line. Each character is `pixels` / 2 wide."""
    if alpha < 255:
        faded = render_code(spans, pixels, 255).copy()
        faded.set_alpha(alpha)
        return faded
    font = _font(_CODE, 2 * pixels)
    length = sum(len(text) for text, _ in spans)
    image = pygame.Surface((2 * ceil(length * pixels / 2), font.get_height()), pygame.SRCALPHA)
    x = 0
    for text, color in spans:
        shown = "".join(character if character.isprintable() else " " for character in text)
        image.fill((*color, 0), (x, 0, len(text) * pixels, image.height))
        image.blit(font.render(shown, True, color), (x, 0), None, pygame.BLEND_RGBA_MAX)
        x += len(text) * pixels
    return pygame.transform.smoothscale_by(image, 0.5)


@lru_cache(maxsize=500)
def text_width(text: str, pixels: int, heading: bool = False) -> float:
    """Return the width of a text in pixels, without rendering the text."""
    text = _one_line(text)
    factor = _oversampling(pixels)
    path = _font_path(text, heading)
    if path == _HEADING:
        _, width = _heading_pieces(text, factor * pixels)
        overhang = 0.1 * factor * pixels if text else 0.0
        return (width + overhang) / factor
    return _font(path, factor * pixels).size(text)[0] / factor


def _oversampling(pixels: int) -> int:
    """Return how many times larger to render text of this size, before shrinking it.

    Small text needs this, since letter spacing in whole pixels would break up the words.
    """
    return 2 if pixels < 20 else 1
