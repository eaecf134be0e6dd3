"""Images that are drawn scaled, rotated and faded.

With no GPU, pygame makes a copy at the required size and angle, and the copy is cached for later frames.
That is several times quicker than SDL's software renderer.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from math import exp, log
from operator import attrgetter
from typing import NamedTuple

import numpy as np
import pygame

from racer.api import Point
from racer.game.gfx.atlas import Atlas
from racer.game.gfx.blurred_layer import BlurredLayer
from racer.game.gfx.display import Display, Picture, PicturePart
from racer.track.spline import Floats

SIZE_STEP = 0.025
"""Step between the sizes at which scaled copies of a sprite are cached, as a fraction of the size."""
COPIES_KEPT = 4
"""Maximum number of scaled and rotated copies that one sprite caches.

This is enough for one copy per split-screen view, or one per wheel of a car.
"""
BATCH_COPIES_KEPT = 2000
FADED_COPIES_KEPT = 3000
ALPHA_STEP = 8
BLURRED_ROWS = 220
"""Approximate height of the low-resolution layer into which soft sprites are blended, in pixels."""
_PART = attrgetter("part")


class Sprite:
    """An image that can be drawn at any scale, angle and opacity.

    `pixels_per_m` is the image's own resolution. With no GPU, angles are rounded to a multiple of
    `degrees_step`, so that rotated copies can be cached.
    """

    def __init__(
        self, display: Display, image: pygame.Surface, pixels_per_m: float, degrees_step: float = 1.0
    ) -> None:
        self._display = display
        self.image = image
        self.pixels_per_m = pixels_per_m
        self._width_m = image.width / pixels_per_m
        self._height_m = image.height / pixels_per_m
        self._step = degrees_step
        self._copies: dict[tuple[int, int], pygame.Surface] = {}

    @cached_property
    def picture(self) -> Picture:
        """The sprite's texture."""
        return self._display.picture(self.image)

    @cached_property
    def part(self) -> PicturePart:
        """The pixels that a `SpriteBatch` draws for the sprite."""
        return self.picture, None

    @cached_property
    def premultiplied(self) -> pygame.Surface:
        """The sprite's image, with each colour multiplied by its opacity."""
        return self.image.premul_alpha()

    def upload(self) -> None:
        """Make the sprite's texture now, and not when it is first drawn."""
        _ = self.part

    def draw(self, at: Point, scale: float, degrees: float = 0.0, alpha: int = 255) -> None:
        """Draw the sprite centred on the pixel `at`, at `scale` pixels per metre, rotated clockwise."""
        display = self._display
        if display.software:
            copy = self.copy(scale, degrees)
            copy.set_alpha(alpha)
            display.blit_images([(copy, (round(at[0] - copy.width / 2), round(at[1] - copy.height / 2)))])
            return
        width, height = scale * self._width_m, scale * self._height_m
        display.draw(self.picture, (at[0] - width / 2, at[1] - height / 2, width, height), degrees, alpha)

    def copy(self, scale: float, degrees: float) -> pygame.Surface:
        """Return a cached copy of the image at approximately this scale and clockwise angle."""
        size = round(log(scale / self.pixels_per_m) / SIZE_STEP)
        turn = round(degrees / self._step)
        key = (size, turn)
        copy = self._copies.pop(key, None)
        if copy is None:
            copy = self._transformed(exp(size * SIZE_STEP), -turn * self._step)
        self._copies[key] = copy
        if len(self._copies) > COPIES_KEPT:
            del self._copies[next(iter(self._copies))]
        return copy

    def _transformed(self, zoom: float, degrees: float) -> pygame.Surface:
        if degrees:
            return pygame.transform.rotozoom(self.image, degrees, zoom)
        return pygame.transform.smoothscale_by(self.image, zoom)


class BlurredSprite(Sprite):
    """A sprite with no sharp edges, such as a shadow, which is scaled and rotated without smoothing."""

    def _transformed(self, zoom: float, degrees: float) -> pygame.Surface:
        return pygame.transform.rotate(pygame.transform.scale_by(self.image, zoom), degrees)


class PackedSprite(Sprite):
    """A sprite that shares a texture with others. Either all of their batches have opacities, or none."""

    def __init__(self, display: Display, image: pygame.Surface, pixels_per_m: float, atlas: Atlas) -> None:
        super().__init__(display, image, pixels_per_m)
        self._atlas = atlas

    @cached_property
    def part(self) -> PicturePart:
        """The sprite's place in the atlas."""
        return self._atlas.place(self.image)


class SpriteBatch(NamedTuple):
    """Square sprites to be drawn in order, unrotated."""

    sprites: Sequence[Sprite]
    boxes: Floats
    """A column for each sprite: its left, top and width in pixels."""
    alphas: Floats | None = None
    """The opacities, from 0 to 255."""

    def draw(self, display: Display, size_step: float = SIZE_STEP) -> None:
        """Draw the sprites. With no GPU, their sizes are rounded to fractions of about `size_step`."""
        if not self.sprites:
            return
        if display.software:
            display.blit_premultiplied(self._copies(size_step))
            return
        # A memory view yields plain floats, without a list of them being made.
        lefts, tops, sides = [row.data for row in self.boxes]
        opacities = None if self.alphas is None else self.alphas.astype(int).tolist()
        display.draw_all(map(_PART, self.sprites), zip(lefts, tops, sides, sides, strict=True), opacities)

    def blurred(self, size: tuple[int, int], margin: int) -> BlurredLayer:
        """Blend large, soft sprites into one low-resolution layer, which has premultiplied alpha.

        The layer covers a view of `size` pixels, and `margin` pixels more on each side.
        """
        shrink = max(2, round((size[1] + 2 * margin) / BLURRED_ROWS))
        image = pygame.Surface([(side + 2 * margin) // shrink + 2 for side in size], pygame.SRCALPHA)
        boxes = self.boxes / shrink
        boxes[:2] += margin / shrink
        image.fblits(self._replace(boxes=boxes)._copies(0.07), pygame.BLEND_PREMULTIPLIED)
        return BlurredLayer(image, shrink, (0, 0, 0, 0))

    def _copies(self, size_step: float) -> Iterator[tuple[pygame.Surface, Sequence[int]]]:
        """Return (image, top left pixel) for each sprite, ready to blit with premultiplied alpha.

        Widths and opacities are rounded, so that cached images can be reused.
        """
        lefts, tops, sides = self.boxes
        whole = np.maximum(np.rint(np.exp(np.rint(np.log(sides) / size_step) * size_step)), 1)
        inset = (sides - whole) / 2
        # Making a list for each corner would trigger the garbage collector.
        sizes, left, top = np.rint((whole, lefts + inset, tops + inset)).astype(int).tolist()
        images = map(_resized, self.sprites, sizes)
        if self.alphas is not None:
            opacities = np.minimum(np.rint(self.alphas / ALPHA_STEP) * ALPHA_STEP, 255).astype(int).tolist()
            images = map(_faded, self.sprites, sizes, opacities)
        return zip(images, zip(left, top, strict=True), strict=True)


@lru_cache(maxsize=BATCH_COPIES_KEPT)
def _resized(sprite: Sprite, side: int) -> pygame.Surface:
    return pygame.transform.smoothscale(sprite.premultiplied, (side, side))


@lru_cache(maxsize=FADED_COPIES_KEPT)
def _faded(sprite: Sprite, side: int, alpha: int) -> pygame.Surface:
    copy = _resized(sprite, side).copy()
    copy.fill((alpha,) * 4, special_flags=pygame.BLEND_RGBA_MULT)
    return copy
