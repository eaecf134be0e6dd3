"""Dirt and dents, painted over a car's image."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random

import numpy as np
import pygame

from racer.api import Color
from racer.track.spline import Floats, smoothstep

MAX_CRUSH_M = 0.34
"""Depth of the worst dent, in metres."""
MAX_COVER = 0.72
"""Opacity of the thickest dirt. It is below 1 so that the livery still shows."""
_BARE_METAL = (198, 202, 208)


@lru_cache(maxsize=64)
def _blotches(size: tuple[int, int], cells: tuple[int, int]) -> Floats:
    """Return an array of smooth random blotches, with values from 0 to 1, indexed `[x, y]`.

    It is a grid of `cells` random values, scaled up to `size` pixels.
    """
    coarse = pygame.image.frombytes(Random(cells[0]).randbytes(4 * cells[0] * cells[1]), cells, "RGBA")
    return np.asarray(
        pygame.surfarray.array_red(pygame.transform.smoothscale(coarse, size)) / np.float32(255)
    )


def _columns_and_rows(size: tuple[int, int]) -> tuple[Floats, Floats]:
    """Return one row of x values and one column of y values, which broadcast to a whole image."""
    return np.arange(size[0], dtype=np.float32)[:, None], np.arange(size[1], dtype=np.float32)[None, :]


def dented(image: pygame.Surface, pixels_per_m: float, dents: Sequence[float]) -> pygame.Surface:
    """Return a dented copy of a car that points right. `dents` is (front, rear, left, right), each 0 to 1."""
    copy = image.copy()
    if not any(dents):
        return copy
    body = image.get_bounding_rect(128)
    size = image.size
    x, y = _columns_and_rows(size)
    insides = (body.right - x, x - body.left, y - body.top, body.bottom - y)
    lumps = _blotches(size, (9, 6))
    creases = _blotches(size, (26, 14))
    front, rear, left, right = (
        dent * (1 - smoothstep(0.1, 0.6 + 0.6 * dent, inside / pixels_per_m))
        for dent, inside in zip(dents, insides, strict=True)
    )
    # Each pixel takes its colour from further out, so the outline itself caves in.
    push = MAX_CRUSH_M * pixels_per_m * (0.1 + 1.3 * lumps)
    from_x = np.rint(x + push * (front - rear)).clip(0, size[0] - 1).astype(int)
    from_y = np.rint(y + 0.7 * push * (right - left)).clip(0, size[1] - 1).astype(int)
    pygame.surfarray.pixels2d(copy)[:] = pygame.surfarray.pixels2d(image)[from_x, from_y]
    damage = np.sqrt(np.maximum(np.maximum(front, rear), np.maximum(left, right)))
    _coat(copy, (0, 0, 0), 0.7 * damage * smoothstep(0.45, 0.6, creases))
    _coat(copy, _BARE_METAL, damage * (1 - smoothstep(0.2, 0.3, creases)))
    return copy


class Bodywork:
    """The image of a car that points right, ready for any amount of dirt."""

    def __init__(self, image: pygame.Surface) -> None:
        self._image = image
        body = image.get_bounding_rect(128)
        x, y = _columns_and_rows(image.size)
        # Dirt gathers on the tail and the sides first, in streaks along the car.
        exposure = 0.5 * (body.right - x) / body.width + 0.9 * np.abs(y - body.centery) / body.height
        self._exposure = (
            exposure + 0.5 * _blotches(image.size, (12, 18)) + 0.3 * _blotches(image.size, (44, 24))
        )
        # The dark outline and the glass stay dark, so the car still stands out from ground of that colour.
        red, green, blue = pygame.surfarray.array3d(image).transpose(2, 0, 1)
        brightness = np.maximum(np.maximum(red, green), blue).astype(np.float32)
        self._most_cover = MAX_COVER * smoothstep(20, 110, brightness)

    def dirtied(self, dirt: float, soil: Color) -> pygame.Surface:
        """Return a copy of the image with an amount of `dirt` from 0 to 1, whose colour is `soil`."""
        copy = self._image.copy()
        if dirt:
            _coat(
                copy,
                soil,
                self._most_cover * smoothstep(0.0, 0.5, self._exposure + (0.85 * dirt**0.7 - 1.35)),
            )
        return copy


def _coat(image: pygame.Surface, color: Color, cover: Floats) -> None:
    """Blend `color` over the opaque pixels of `image`. `cover` is its opacity at each, from 0 to 1."""
    coat = pygame.Surface(image.size, pygame.SRCALPHA)
    coat.fill(color)
    is_opaque = pygame.surfarray.array_alpha(image) == 255
    pygame.surfarray.pixels_alpha(coat)[:] = np.where(is_opaque, 255 * cover, 0)
    image.blit(coat, (0, 0))
