"""Packs many small images into one texture, so that a GPU can draw them all in a single call."""

import numpy as np
import pygame
from pygame import Rect, Surface

from racer.game.gfx.display import Display, Picture, PicturePart


class Atlas:
    """Places images in rows on a page, which is `side` pixels square.

    When a page is full a new one is begun, and the old one lasts as long as any part of it is in use.
    """

    def __init__(self, display: Display, side: int) -> None:
        self._side = side
        self._display = display
        self._page: Picture | None = None
        self._row = Rect()
        """The filled part of the last row on the page."""

    def place(self, image: Surface) -> PicturePart:
        """Upload an image, and return its place."""
        if max(image.size) + 2 > self._side:
            return self._display.picture(image), None
        framed = _framed(image)
        if self._row.right + framed.width > self._side:
            self._row = Rect(0, self._row.bottom, 0, 0)
        if self._page is None or self._row.top + framed.height > self._side:
            self._page = self._display.empty_picture((self._side, self._side))
            self._row = Rect()
        area = framed.get_rect(topleft=self._row.topright)
        self._row.union_ip(area)
        self._display.upload(self._page, framed, area)
        return self._page, area.inflate(-2, -2)


def _framed(image: Surface) -> Surface:
    """Return an image with its edge pixels repeated, so that smoothing does not blend in its neighbours."""
    pixels = np.frombuffer(pygame.image.tobytes(image, "BGRA"), np.uint32).reshape(image.height, -1)
    framed = np.pad(pixels, 1, "edge")
    return pygame.image.frombytes(framed.tobytes(), (image.width + 2, image.height + 2), "BGRA")
