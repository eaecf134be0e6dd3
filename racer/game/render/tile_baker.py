"""Rendering of one tile of a level: its ground, skid marks and scenery."""

from collections.abc import Iterable
from functools import lru_cache
from math import ceil, floor, hypot
from random import Random

import pygame

from racer.api import Color, Point
from racer.game.art.brush import SUN, Brush, lit, shadow_of
from racer.game.art.props.registry import PROP_PAINTERS
from racer.game.art.props.tall import TREES
from racer.game.art.terrain.ground import TILE_M, GroundPainter
from racer.game.art.time_of_day import DAYLIGHT, daylight_of
from racer.game.gfx.font import render_text
from racer.game.render.tall_sprites import cast_shadow, is_tall, sprite_key, tree_slices, walls_of
from racer.game.scenery import Scenery, SceneryItem
from racer.track.level import Level

MARK_WIDTH_M = 0.3
_MARK_OVERSAMPLE = 3
"""Factor by which a skid mark is drawn too large, and then scaled down to smooth its edges."""
_TALL_M = 7.0

Key = tuple[int, int]
"""A tile's column and row."""
Mark = tuple[Point, Point, Color, int]
"""A skid mark: its two ends, its colour and its opacity."""


def neighbourhood(key: Key) -> list[Key]:
    """Return a tile and its eight neighbours."""
    return [(key[0] + east, key[1] + north) for north in (1, 0, -1) for east in (-1, 0, 1)]


class TileBaker:
    """Renders ("bakes") ground tiles.

    If `flat` is true, all scenery is painted into the tiles, in daylight. Otherwise the level's time of day
    is used, and trees and buildings are left out, except for their shadows and the lowest layer of each tree.
    """

    def __init__(self, level: Level, pixels_per_m: int, flat: bool = True) -> None:
        self._pixels_per_m = pixels_per_m
        self._painter = GroundPainter(level, pixels_per_m)
        self.ground = level.ground
        self.scenery = Scenery(level)
        self._flat = flat
        self.daylight = DAYLIGHT["day"] if flat else daylight_of(level.landscape)

    def bake(self, key: Key, marks: Iterable[Mark] = ()) -> pygame.Surface:
        """Return the image of the ground tile `key`, with the skid marks `marks` on it."""
        column, row = key
        x, y = (column + 0.5) * TILE_M, (row + 0.5) * TILE_M
        items: list[SceneryItem] = []
        for near in neighbourhood(key):
            for item in self.scenery.on(*near):
                if max(abs(item.x - x), abs(item.y - y)) < TILE_M / 2 + self._reach_m(item):
                    items.append(item)
        items.sort(key=lambda item: (item.radius, item.x, item.y))
        image = self._painter.paint(column, row)
        standing = []
        tall = []
        for item in items:
            if not self._flat and is_tall(item):
                shadow_length = self.daylight.shadow_length
                cast, fall = tall_shadow_of(sprite_key(item), self._pixels_per_m, shadow_length)
                tall.append((item, cast, fall))
            elif item.kind != "sign" and PROP_PAINTERS[item.kind].shadow:
                standing.append(item)
            else:
                self._stamp(image, key, item, shadow=False)
        for mark in marks:
            self.draw_skid_mark(image, key, mark)
        for shadow in (True, False):
            for item in standing:
                self._stamp(image, key, item, shadow)
        for item, cast, fall in tall:
            self._blit(image, key, cast, item, fall)
        for item, _, _ in tall:
            if item.kind in TREES:
                foot = tree_slices(sprite_key(item), self._pixels_per_m)[0]
                self._blit(image, key, foot, item, 0.0)
        if any(self.daylight.haze):
            image.fill(self.daylight.haze, special_flags=pygame.BLEND_RGB_ADD)
        return image

    def _reach_m(self, item: SceneryItem) -> float:
        """Return the maximum distance from an item that its sprite or its shadow can cover, in metres."""
        return 2 * item.radius + 1 + (_TALL_M * self.daylight.shadow_length if is_tall(item) else 0.0)

    def _sprite(self, item: SceneryItem, shadow: bool) -> pygame.Surface:
        return sprite_of(SceneryItem(0, 0, *item[2:]), self._pixels_per_m, shadow)

    def _pixel(self, key: Key, x: float, y: float) -> Point:
        return (x - key[0] * TILE_M) * self._pixels_per_m, ((key[1] + 1) * TILE_M - y) * self._pixels_per_m

    def _stamp(self, image: pygame.Surface, key: Key, item: SceneryItem, shadow: bool) -> None:
        fall = PROP_PAINTERS[item.kind].shadow * item.radius if shadow else 0.0
        self._blit(image, key, self._sprite(item, shadow), item, fall)

    def _blit(
        self, image: pygame.Surface, key: Key, sprite: pygame.Surface, item: SceneryItem, fall: float
    ) -> None:
        """Draw a sprite on a tile, offset from an item's position by `fall` metres away from the sun."""
        x, y = self._pixel(key, item.x - SUN[0] * fall, item.y - SUN[1] * fall)
        image.blit(sprite, (floor(x - sprite.width / 2 + 0.5), floor(y - sprite.height / 2 + 0.5)))

    def draw_skid_mark(self, image: pygame.Surface, key: Key, mark: Mark) -> pygame.Rect:
        """Draw a skid mark on a tile's image, and return the rectangle of changed pixels."""
        start, end, color, alpha = mark
        x0, y0 = self._pixel(key, *start)
        x1, y1 = self._pixel(key, *end)
        length = hypot(x1 - x0, y1 - y0) or 1.0
        ux, uy = (x1 - x0) / length, (y1 - y0) / length
        half = MARK_WIDTH_M * self._pixels_per_m / 2
        left, top = floor(min(x0, x1) - half), floor(min(y0, y1) - half)
        width, height = ceil(max(x0, x1) + half) - left, ceil(max(y0, y1) + half) - top
        fine = _MARK_OVERSAMPLE
        patch = pygame.Surface((fine * width, fine * height), pygame.SRCALPHA)
        # Scaling down blends the colour of transparent pixels into the edges.
        patch.fill((*color, 0))
        sides = ((x0, y0, half), (x1, y1, half), (x1, y1, -half), (x0, y0, -half))
        corners = [(fine * (x - left - side * uy), fine * (y - top + side * ux)) for x, y, side in sides]
        pygame.draw.polygon(patch, (*color, alpha), corners)
        return image.blit(pygame.transform.smoothscale(patch, (width, height)), (left, top))


def clear_sprites() -> None:
    """Free the cached images of scenery."""
    for cache in (sprite_of, tall_shadow_of, tree_slices):
        cache.cache_clear()


@lru_cache(maxsize=2000)
def sprite_of(item: SceneryItem, pixels_per_m: int, shadow: bool) -> pygame.Surface:
    """Return the image of a scenery item, or of its shadow. The item's position should be the origin."""
    if item.kind == "sign":
        return _sign(item, pixels_per_m)
    if shadow:
        blur = max(1, round(0.07 * item.radius * pixels_per_m))
        return shadow_of(sprite_of(item, pixels_per_m, False), blur, 84)
    if item.degrees:
        return pygame.transform.rotozoom(
            sprite_of(item._replace(degrees=0), pixels_per_m, False), item.degrees, 1
        )
    side = 2 * item.radius + 0.3
    brush = Brush(side, side, pixels_per_m, lit(item.color, -0.4))
    PROP_PAINTERS[item.kind].paint(brush, item.radius, item.color, Random(f"{item.variant} {item.radius}"))
    return brush.finish()


@lru_cache(maxsize=300)
def tall_shadow_of(item: SceneryItem, pixels_per_m: int, length: float) -> tuple[pygame.Surface, float]:
    """Return a tall item's shadow image, and the distance from the item to the shadow's centre in metres.

    `length` is the length of shadow per metre of height.
    """
    if walls := walls_of(item):
        roof = sprite_of(item, pixels_per_m, False)
        heights = [_TALL_M / 2] if walls.floats else [walls.height_m * step / 6 for step in range(7)]
        slices = [(roof, height) for height in heights]
    else:
        heights = [each.height * item.radius for each in TREES[item.kind]]
        slices = list(zip(tree_slices(item, pixels_per_m), heights, strict=True))
    return cast_shadow([(image, height * length) for image, height in slices], pixels_per_m)


def _sign(item: SceneryItem, pixels_per_m: int) -> pygame.Surface:
    """Return an image of a sign: the item's text on a dark board, scaled to fit the item's radius."""
    letters = render_text(item.text or " ", item.color, 4 * pixels_per_m)
    board = pygame.Surface((letters.width + 2 * pixels_per_m, letters.height + pixels_per_m), pygame.SRCALPHA)
    pygame.draw.rect(board, (24, 30, 42, 215), board.get_rect(), border_radius=pixels_per_m)
    board.blit(letters, letters.get_rect(center=board.get_rect().center).move(0, pixels_per_m // 6))
    return pygame.transform.smoothscale_by(board, min(0.5, 2 * item.radius * pixels_per_m / board.width))
