"""A preview of the level being edited, as it looks in a race.

Between edits, its ground tiles are rendered ("baked") by a worker process.
"""

from dataclasses import dataclass
from math import floor, hypot
from pathlib import Path

from racer.api import Point, clamp
from racer.files.errors import InputError
from racer.game.art.terrain.ground import TILE_M
from racer.game.editor.model.level_data import Data
from racer.game.editor.model.validation import load_level
from racer.game.editor.view.viewport import Viewport
from racer.game.gfx.display import Display, Picture
from racer.game.render.tile_baker import Key
from racer.game.render.tile_cache import MAX_PIXELS_KEPT
from racer.game.render.tile_process import BakingJob
from racer.game.render.tile_worker import TileWorker

BAKE_DELAY_S = 0.45
"""Time after an edit before the preview starts to render its ground tiles again, in seconds."""
FADE_S = 0.25
MAX_TILES_IN_VIEW = 1300
"""The most ground tiles that can be in view for the realistic preview to be shown.

With more in view, the editor shows only its simple schematic map.
"""
OUTDATED_ALPHA = 90
"""Opacity, out of 255, of preview tiles that were rendered before the latest edit.

They stay faintly visible until they are replaced, so that the land does not blink.
"""
_NON_VISUAL_KEYS = ("name", "laps")
_DETAILS = ((4.6, 4), (10.0, 8), (float("inf"), 16))
"""The resolution at which to render preview tiles, for each range of zoom.

Each pair is (largest view scale, tile resolution), both in pixels per metre.
"""


@dataclass
class _BakedTile:
    picture: Picture
    data: Data
    detail: int
    fade_start: float
    """The time on the preview's clock at which the tile began to fade in, in seconds."""


class BakedPreview:
    """Renders ("bakes") and caches the ground tiles that show the edited level as it looks in a race.

    The tiles fade in over the editor's schematic map.
    """

    def __init__(self, display: Display) -> None:
        self._display = display
        self._tiles: dict[Key, _BakedTile] = {}
        self._worker = TileWorker()
        self._job: BakingJob | None = None
        """The worker's job, or None if the draft is not a valid level."""
        self._job_data: Data | None = None
        self._job_detail = 0
        self._data: Data = {}
        self._now = 0.0
        self._edited = 0.0
        self.working = False
        """Whether there are more tiles to bake or to fade in."""

    def close(self) -> None:
        """Free the tiles' textures and stop the worker."""
        self._tiles.clear()
        self._worker.close()

    def update(self, seconds: float, data: Data, path: Path | None, view: Viewport, busy: bool) -> None:
        """Collect and order the missing ground tiles, starting from the middle of the window.

        `data` and `path` are the level's data and file. Nothing is ordered while `busy` is true.
        """
        self._now += seconds
        data = {key: value for key, value in data.items() if key not in _NON_VISUAL_KEYS}
        if data == self._data:
            data = self._data
        else:
            if data.get("landscape") != self._data.get("landscape"):
                self._tiles.clear()
            self._data = data
            self._edited = self._now
        keys = _keys(view)
        detail = next(pixels for limit, pixels in _DETAILS if view.scale <= limit)
        if self._job and self._job_data is data:
            self._collect(self._job, set(keys))
        wanted = [key for key in keys if self._needs_baking(key, detail)]
        self.working = bool(keys) and (bool(wanted) or not self.covers(view))
        if not wanted or busy or self._now < self._edited + BAKE_DELAY_S:
            return
        if self._job_data is not data or self._job_detail != detail:
            self._job = _job_for(data, path, detail)
            self._job_data = data
            self._job_detail = detail
        if self._job is None or self._worker.stopped:
            self._tiles.clear()
            self.working = False
            return
        middle: Point = (view.x / TILE_M - 0.5, view.y / TILE_M - 0.5)
        wanted.sort(key=lambda key: hypot(key[0] - middle[0], key[1] - middle[1]))
        self._worker.order(self._job, [(key, ()) for key in wanted])

    def _collect(self, job: BakingJob, seen: set[Key]) -> None:
        arrived = self._worker.collect(job)
        for baked in arrived:
            tile = self._fresh(baked.key)
            fade_start = tile.fade_start if tile else self._now
            self._tiles.pop(baked.key, None)
            picture = self._display.picture(baked.image)
            self._tiles[baked.key] = _BakedTile(picture, self._data, job.pixels_per_m, fade_start)
        if arrived:
            self._trim(seen)

    def _needs_baking(self, key: Key, detail: int) -> bool:
        tile = self._fresh(key)
        return tile is None or tile.detail < detail

    def _trim(self, seen: set[Key]) -> None:
        """Drop the oldest tiles until the cache is within `MAX_PIXELS_KEPT`.

        The tiles in `seen`, which are those in view, are never dropped.
        """
        spare = MAX_PIXELS_KEPT - sum((TILE_M * tile.detail) ** 2 for tile in self._tiles.values())
        if spare >= 0:
            return
        for key in [key for key in self._tiles if key not in seen]:
            spare += (TILE_M * self._tiles.pop(key).detail) ** 2
            if spare >= 0:
                break

    def _fresh(self, key: Key) -> _BakedTile | None:
        tile = self._tiles.get(key)
        return tile if tile and tile.data is self._data else None

    def covers(self, view: Viewport) -> bool:
        """Return whether up-to-date, fully opaque tiles cover the whole view, and so hide the schematic."""
        tiles = [self._fresh(key) for key in _keys(view)]
        return bool(tiles) and all(tile and self._now >= tile.fade_start + FADE_S for tile in tiles)

    def draw(self, view: Viewport, fresh: bool) -> None:
        """Draw the up-to-date tiles if `fresh` is true, or else the outdated tiles."""
        for column, row in _keys(view):
            tile = self._tiles.get((column, row))
            if tile and (tile.data is self._data) == fresh:
                left, top = map(round, view.pixel((column * TILE_M, (row + 1) * TILE_M)))
                right, bottom = map(round, view.pixel(((column + 1) * TILE_M, row * TILE_M)))
                shown = clamp((self._now - tile.fade_start) / FADE_S) if fresh else 0.0
                alpha = round(OUTDATED_ALPHA + (255 - OUTDATED_ALPHA) * shown)
                self._display.draw(tile.picture, (left, top, right - left, bottom - top), alpha=alpha)


def _job_for(data: Data, path: Path | None, detail: int) -> BakingJob | None:
    """Return the job of baking a draft's tiles, or None if the draft is not a valid level."""
    try:
        return BakingJob(load_level(data, path), detail, flat=True)
    except InputError:
        return None


def _keys(view: Viewport) -> list[Key]:
    """Return the (column, row) of each tile in view, or an empty list if there are too many tiles."""
    west, south, east, north = (floor(side / TILE_M) for side in view.bounds())
    if (east - west + 1) * (north - south + 1) > MAX_TILES_IN_VIEW:
        return []
    return [(column, row) for row in range(south, north + 1) for column in range(west, east + 1)]
