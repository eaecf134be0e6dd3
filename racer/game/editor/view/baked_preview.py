"""A preview of the draft as it looks in a race, baked a few tiles a frame between edits."""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from math import floor, hypot
from pathlib import Path
from time import perf_counter

import pygame

from racer.api import Point, clamp
from racer.files.errors import InputError
from racer.game.art.terrain.ground import TILE_M
from racer.game.editor.model.level_data import Data
from racer.game.editor.model.validation import load_level
from racer.game.editor.view.viewport import Viewport
from racer.game.gfx.display import Display, Picture
from racer.game.render.tile_baker import Key, TileBaker
from racer.game.render.tile_cache import MAX_PIXELS_KEPT

REST_S = 0.45
"""Baking waits this long after an edit."""
BAKING_S, BAKING_SHARE = (0.012, 0.04), 0.4
"""A frame's minimum and maximum baking time. Between them it takes this share, so a slow screen fills."""
FADE_S = 0.25
MAX_TILES_IN_VIEW = 1300
"""Tiles. From further away there is only the schematic."""
OUTDATED_ALPHA = 90
"""What was baked before an edit stays faintly under the schematic, so the land does not blink."""
_NON_VISUAL_KEYS = ("name", "laps")
_DETAILS = ((4.6, 4), (10.0, 8), (float("inf"), 16))
"""A tile's pixels in a metre, for views up to each scale."""


@dataclass
class _BakedTile:
    picture: Picture
    data: Data
    detail: int
    born: float


class BakedPreview:
    """A cache of the draft's baked tiles, which fade in over the schematic.

    Placing the scenery of a long stage takes a third of a second, so the baker is created on a thread.
    """

    def __init__(self, display: Display) -> None:
        self._display = display
        self._tiles: dict[Key, _BakedTile] = {}
        self._worker = ThreadPoolExecutor(1)
        self._baker: Future[TileBaker | None] | None = None
        self._baker_inputs: tuple[Data, int] | None = None
        self._data: Data = {}
        self._now = self._edited = 0.0
        self.working = False
        """There is more to bake, or to fade in."""

    def close(self) -> None:
        """Free its pictures and its thread."""
        self._tiles.clear()
        self._worker.shutdown(wait=False)

    def update(self, seconds: float, data: Data, path: Path | None, view: Viewport, busy: bool) -> None:
        """Bake outward from the middle of the window, unless the player is `busy`."""
        self._now += seconds
        data = {key: value for key, value in data.items() if key not in _NON_VISUAL_KEYS}
        if data == self._data:
            data = self._data
        else:
            if data.get("landscape") != self._data.get("landscape"):
                self._tiles.clear()
            self._data, self._edited = data, self._now
        keys, detail = _keys(view), next(pixels for limit, pixels in _DETAILS if view.scale <= limit)
        wanted = [key for key in keys if not (tile := self._fresh(key)) or tile.detail < detail]
        self.working = bool(wanted) or not self.covers(view)
        if (
            not wanted
            or busy
            or self._now < self._edited + REST_S
            or (self._baker and not self._baker.done())
        ):
            self.working &= bool(keys)
            return
        if (
            not self._baker
            or not self._baker_inputs
            or self._baker_inputs[0] is not data
            or self._baker_inputs[1] != detail
        ):
            self._baker_inputs, self._baker = (
                (data, detail),
                self._worker.submit(self._make_baker, data, path, detail),
            )
            return
        baker, deadline = self._baker.result(), perf_counter() + clamp(BAKING_SHARE * seconds, *BAKING_S)
        if baker is None:
            self._tiles.clear()
            self.working = False
            return
        middle: Point = (view.x / TILE_M - 0.5, view.y / TILE_M - 0.5)
        for key in sorted(wanted, key=lambda key: hypot(key[0] - middle[0], key[1] - middle[1])):
            born = tile.born if (tile := self._fresh(key)) else self._now
            self._tiles.pop(key, None)
            self._tiles[key] = _BakedTile(self._fadable(baker.bake(key)), data, detail, born)
            if perf_counter() > deadline:
                break
        self._trim(set(keys))

    def _fadable(self, baked: pygame.Surface) -> Picture:
        """The picture with an alpha channel, which fading needs."""
        image = pygame.Surface(baked.size, pygame.SRCALPHA)
        image.blit(baked, (0, 0))
        return self._display.picture(image)

    @staticmethod
    def _make_baker(data: Data, path: Path | None, detail: int) -> TileBaker | None:
        """Make the tile baker.

        Runs on the worker, which must hold nothing that holds a texture: it might be the last to.
        """
        try:
            return TileBaker(load_level(data, path), detail)
        except InputError:
            return None

    def _trim(self, seen: set[Key]) -> None:
        spare = MAX_PIXELS_KEPT - sum((TILE_M * tile.detail) ** 2 for tile in self._tiles.values())
        for key in [key for key in self._tiles if key not in seen] if spare < 0 else ():
            if spare < 0:
                spare += (TILE_M * self._tiles.pop(key).detail) ** 2

    def _fresh(self, key: Key) -> _BakedTile | None:
        tile = self._tiles.get(key)
        return tile if tile and tile.data is self._data else None

    def covers(self, view: Viewport) -> bool:
        """Whether it hides the whole schematic."""
        tiles = [self._fresh(key) for key in _keys(view)]
        return bool(tiles) and all(tile and self._now >= tile.born + FADE_S for tile in tiles)

    def draw(self, view: Viewport, fresh: bool) -> None:
        """Draw the tiles that are up to date, or those that are not."""
        for column, row in _keys(view):
            tile = self._tiles.get((column, row))
            if tile and (tile.data is self._data) == fresh:
                left, top = map(round, view.pixel((column * TILE_M, (row + 1) * TILE_M)))
                right, bottom = map(round, view.pixel(((column + 1) * TILE_M, row * TILE_M)))
                shown = clamp((self._now - tile.born) / FADE_S) if fresh else 0.0
                alpha = round(OUTDATED_ALPHA + (255 - OUTDATED_ALPHA) * shown)
                self._display.draw(tile.picture, (left, top, right - left, bottom - top), alpha=alpha)


def _keys(view: Viewport) -> list[Key]:
    west, south, east, north = (floor(side / TILE_M) for side in view.bounds())
    if (east - west + 1) * (north - south + 1) > MAX_TILES_IN_VIEW:
        return []
    return [(column, row) for row in range(south, north + 1) for column in range(west, east + 1)]
