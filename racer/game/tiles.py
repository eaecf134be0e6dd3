"""The ground, baked into tiles ahead of the camera."""

from collections import deque
from dataclasses import dataclass
from functools import lru_cache
from math import floor, hypot, sqrt
from random import Random

import pygame

from racer.api import Color, Point
from racer.game.art.brush import SUN, Brush, lit, shadow_of
from racer.game.art.ground import TILE_M, GroundPainter
from racer.game.art.things import KINDS
from racer.game.camera import Camera
from racer.game.display import Display, Picture
from racer.game.panel import lettering
from racer.game.scenery import Scenery, Thing
from racer.track.level import Level

MOST_PIXELS_KEPT = 22_000_000
AHEAD_M = 20.0
"""Tiles this near the view are baked before they are needed, one a frame."""
MARKS_KEPT = 600
"""For each tile."""
MOST_MARKED_TILES = 600
MARK_WIDTH_M = 0.3
_CORNERS = ((0, 1), (1, 1), (1, 0), (0, 0))

Mark = tuple[Point, Point, Color, int]
"""A tyre's mark: its ends, colour and opacity."""


@dataclass
class _Tile:
    image: pygame.Surface
    picture: Picture
    stale: bool = False


class Tiles:
    """A bounded cache of pictures of the level, with the marks that tyres have left on them."""

    def __init__(self, display: Display, level: Level, pixels_per_m: int) -> None:
        self.level, self.pixels_per_m = level, pixels_per_m
        self._display = display
        self._painter = GroundPainter(level, pixels_per_m)
        self._scenery = Scenery(level)
        self._tiles: dict[tuple[int, int], _Tile] = {}
        self._marks: dict[tuple[int, int], deque[Mark]] = {}
        self._room = MOST_PIXELS_KEPT // (TILE_M * pixels_per_m) ** 2

    def draw(self, camera: Camera) -> None:
        """Cover the viewport."""
        seen = self._near(camera, 0.0)
        baked = False
        for key in seen:
            baked |= key not in self._tiles
            # Putting it back last keeps the tiles in order of use.
            tile = self._tiles.pop(key) if key in self._tiles else self._bake(*key)
            self._tiles[key] = tile
            if tile.stale:
                self._display.refresh(tile.picture, tile.image)
                tile.stale = False
            self._show(tile.picture, *key, camera)
        if not baked:
            self._bake_ahead(camera)
        while len(self._tiles) > max(self._room, 2 * len(seen) + 40):
            del self._tiles[next(iter(self._tiles))]

    def _show(self, picture: Picture, column: int, row: int, camera: Camera) -> None:
        """Tiles share their corners, in whole pixels, so that no seam opens between them."""
        steps = _CORNERS if camera.turn else _CORNERS[::2]
        places = (camera.project((column + east) * TILE_M, (row + north) * TILE_M) for east, north in steps)
        corners = [(round(x), round(y)) for x, y in places]
        if camera.turn:
            self._display.draw_quad(picture, corners)
        else:
            (left, top), (right, bottom) = corners
            self._display.draw(picture, (left, top, right - left, bottom - top))

    def _near(self, camera: Camera, margin_m: float) -> list[tuple[int, int]]:
        keys, reach = self._keys(camera.bounds(margin_m)), margin_m + TILE_M / sqrt(2)
        if not camera.turn:
            return keys
        return [key for key in keys if camera.sees((key[0] + 0.5) * TILE_M, (key[1] + 0.5) * TILE_M, reach)]

    def _bake_ahead(self, camera: Camera) -> None:
        wanted = [key for key in self._near(camera, AHEAD_M) if key not in self._tiles]
        if wanted:
            west, south, east, north = camera.bounds()

            def distance(key: tuple[int, int]) -> float:
                x, y = (key[0] + 0.5) * TILE_M, (key[1] + 0.5) * TILE_M
                return hypot(max(west - x, x - east, 0), max(south - y, y - north, 0))

            key = min(wanted, key=distance)
            self._tiles[key] = self._bake(*key)

    @staticmethod
    def _keys(bounds: tuple[float, float, float, float]) -> list[tuple[int, int]]:
        west, south, east, north = (floor(side / TILE_M) for side in bounds)
        return [(column, row) for row in range(south, north + 1) for column in range(west, east + 1)]

    def _pixel(self, key: tuple[int, int], x: float, y: float) -> Point:
        return (x - key[0] * TILE_M) * self.pixels_per_m, ((key[1] + 1) * TILE_M - y) * self.pixels_per_m

    def _bake(self, column: int, row: int) -> _Tile:
        key, image = (column, row), self._painter.paint(column, row)
        x, y = (column + 0.5) * TILE_M, (row + 0.5) * TILE_M
        around = (self._scenery.on(column + i, row + j) for j in (1, 0, -1) for i in (-1, 0, 1))
        things = [
            t
            for near in around
            for t in near
            if max(abs(t.x - x), abs(t.y - y)) < TILE_M / 2 + 2 * t.radius + 1
        ]
        things.sort(key=lambda thing: (thing.radius, thing.x, thing.y))
        standing = []
        for thing in things:
            if thing.kind != "sign" and KINDS[thing.kind].shadow:
                standing.append(thing)
            else:
                self._stamp(image, key, thing, shadow=False)
        for mark in self._marks.get(key, ()):
            self._rub(image, key, mark)
        for shadow in (True, False):
            for thing in standing:
                self._stamp(image, key, thing, shadow)
        return _Tile(image, self._display.picture(image))

    def _stamp(self, image: pygame.Surface, key: tuple[int, int], thing: Thing, shadow: bool) -> None:
        sprite = sprite_of(thing._replace(x=0, y=0), self.pixels_per_m, shadow)
        fall = KINDS[thing.kind].shadow * thing.radius if shadow else 0.0
        x, y = self._pixel(key, thing.x - SUN[0] * fall, thing.y - SUN[1] * fall)
        image.blit(sprite, (floor(x - sprite.width / 2 + 0.5), floor(y - sprite.height / 2 + 0.5)))

    def mark(self, mark: Mark) -> None:
        """Leave a tyre's mark."""
        (x0, y0), (x1, y1), r = mark[0], mark[1], MARK_WIDTH_M
        for key in self._keys((min(x0, x1) - r, min(y0, y1) - r, max(x0, x1) + r, max(y0, y1) + r)):
            marks = self._marks.pop(key) if key in self._marks else deque(maxlen=MARKS_KEPT)
            self._marks[key] = marks
            marks.append(mark)
            if tile := self._tiles.get(key):
                self._rub(tile.image, key, mark)
                tile.stale = True
        if len(self._marks) > MOST_MARKED_TILES:
            del self._marks[next(iter(self._marks))]

    def forget(self) -> None:
        """Free every picture. They are baked again if they are wanted."""
        self._tiles.clear()

    def wipe(self) -> None:
        """Remove every mark."""
        for key in self._marks:
            self._tiles.pop(key, None)
        self._marks.clear()

    def _rub(self, image: pygame.Surface, key: tuple[int, int], mark: Mark) -> None:
        start, end, color, alpha = mark
        (x0, y0), (x1, y1) = self._pixel(key, *start), self._pixel(key, *end)
        length = hypot(x1 - x0, y1 - y0) or 1.0
        ux, uy, half = (x1 - x0) / length, (y1 - y0) / length, MARK_WIDTH_M * self.pixels_per_m / 2 - 0.5
        # A polygon includes its far edge. Stop a pixel short, or each joint would be darker.
        x1, y1 = x1 - ux, y1 - uy
        left, top = floor(min(x0, x1) - half), floor(min(y0, y1) - half)
        patch = pygame.Surface((abs(x1 - x0) + 2 * half + 3, abs(y1 - y0) + 2 * half + 3), pygame.SRCALPHA)
        sides = ((x0, y0, 1), (x1, y1, 1), (x1, y1, -1), (x0, y0, -1))
        corners = [(x - left - side * uy * half, y - top + side * ux * half) for x, y, side in sides]
        pygame.draw.polygon(patch, (*color, alpha), corners)
        image.blit(patch, (left, top))


@lru_cache(maxsize=4000)
def sprite_of(thing: Thing, pixels_per_m: int, shadow: bool) -> pygame.Surface:
    """A picture of a thing at the origin, or of its shadow."""
    if thing.kind == "sign":
        return _sign(thing, pixels_per_m)
    if shadow:
        blur = max(1, round(0.07 * thing.radius * pixels_per_m))
        return shadow_of(sprite_of(thing, pixels_per_m, False), blur, 84)
    if thing.degrees:
        return pygame.transform.rotozoom(
            sprite_of(thing._replace(degrees=0), pixels_per_m, False), thing.degrees, 1
        )
    side = 2 * thing.radius + 0.3
    brush = Brush(side, side, pixels_per_m, lit(thing.color, -0.4))
    KINDS[thing.kind].paint(brush, thing.radius, thing.color, Random(f"{thing.variant} {thing.radius}"))
    return brush.finish()


def _sign(thing: Thing, pixels_per_m: int) -> pygame.Surface:
    """Words on a dark board, as large as fits its radius."""
    letters = lettering(thing.text or " ", thing.color, 4 * pixels_per_m)
    board = pygame.Surface((letters.width + 2 * pixels_per_m, letters.height + pixels_per_m), pygame.SRCALPHA)
    pygame.draw.rect(board, (24, 30, 42, 215), board.get_rect(), border_radius=pixels_per_m)
    board.blit(letters, letters.get_rect(center=board.get_rect().center).move(0, pixels_per_m // 6))
    return pygame.transform.smoothscale_by(board, min(0.5, 2 * thing.radius * pixels_per_m / board.width))
