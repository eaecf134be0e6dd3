"""A small image that is enlarged smoothly over a view, such as its dust or its light."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pygame
from pygame.typing import ColorLike

BAND_ROWS = 12


@dataclass(frozen=True)
class BlurredLayer:
    """An image that is mostly the colour `background`, and is shown `zoom` times as large.

    The last row and column serve only for interpolation, so the image needs one spare row and column.
    """

    image: pygame.Surface
    zoom: int
    background: ColorLike

    @cached_property
    def bands(self) -> list[tuple[pygame.Rect, pygame.Surface]]:
        """For each band of rows, the part that is not background: its enlarged rectangle and image."""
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
