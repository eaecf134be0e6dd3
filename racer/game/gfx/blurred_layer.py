"""A low-resolution image that is enlarged smoothly to cover a view, for dust or lighting."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pygame
from pygame.typing import ColorLike

BAND_ROWS = 12


@dataclass(frozen=True)
class BlurredLayer:
    """A low-resolution image that is drawn smoothly enlarged by the factor `zoom`.

    Most of its pixels have the colour `background`. The image needs one extra row at the bottom and one extra
    column at the right, which are used only for interpolation.
    """

    image: pygame.Surface
    zoom: int
    background: ColorLike

    @cached_property
    def bands(self) -> list[tuple[pygame.Rect, pygame.Surface]]:
        """The enlarged image as horizontal strips, each a (rectangle, surface) pair.

        Each strip is cropped at the left and right to leave out columns that hold only `background`. The
        rectangles are in enlarged pixels.
        """
        image = self.image
        zoom = self.zoom
        bands = []
        used = np.not_equal(pygame.surfarray.pixels2d(image).T, image.map_rgb(self.background) % 2**32)
        tops = range(0, image.height - 1, BAND_ROWS)
        in_bands = np.logical_or.reduceat(used[:-1] | used[1:], tops)
        for row, columns in zip(tops, map(bytes, in_bands), strict=True):
            rows = min(BAND_ROWS, image.height - 1 - row)
            first = max(0, columns.find(1) - 1)
            last = min(image.width - 1, columns.rfind(1) + 1)
            box = pygame.Rect(first * zoom, row * zoom, (last - first) * zoom, rows * zoom)
            part = image.subsurface((first, row, last - first + 1, rows + 1))
            bands.append((box, pygame.transform.smoothscale(part, box.size)))
        return bands
