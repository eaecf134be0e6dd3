"""The cache of ground tile images, which are rendered shortly before they come into view."""

from itertools import pairwise
from math import ceil, inf
from weakref import WeakKeyDictionary

import pygame

from racer.game.art.terrain.ground import TILE_M
from racer.game.gfx.display import Display, Picture
from racer.game.render.camera import Camera
from racer.game.render.skid_marks import SkidMarks
from racer.game.render.tall_scenery import TallScenery
from racer.game.render.tile import ScaledTiles, Tile
from racer.game.render.tile_baker import MARK_WIDTH_M, Key, Mark, TileBaker, clear_sprites
from racer.game.render.tile_forecast import SPREAD, forecast, most_tiles_near, tiles_in_view, tiles_within
from racer.game.render.tile_process import BakedTile, BakingJob
from racer.game.render.tile_worker import TileWorker
from racer.track.level import Level

MAX_PIXELS_KEPT = 14_000_000
MAX_PIXELS_RESERVED = 32_000_000
"""The limit on the total size of the textures that are made before they are needed."""
SPARE_TILES = 30
"""Number of tiles that are kept besides those that cameras see or may soon see, even over the pixel limit."""
FORECAST_EVERY = 5
"""Number of frames between forecasts of the tiles that the cameras will need."""
UPLOAD_AHEAD_S = 0.5
"""Tiles that could come into view within this many seconds get their textures in advance."""
UPLOAD_BACKLOG = 16
"""The number of tiles waiting for a texture that forces one more upload in each frame, however busy."""
MARK_REFRESH_FRAMES = 4
"""Number of frames between updates of a ground tile's visible skid marks, when there is no GPU."""
MARKS_IN_A_CHORE = 12
_OPAQUE = pygame.Surface((1, 1), depth=32)
_CORNERS = ((0, 1), (1, 1), (1, 0), (0, 0))


class TileCache:
    """A bounded cache of a level's rendered tiles, with the skid marks on them.

    `worker`, if any, bakes tiles before they are seen. A tile that is in view but missing is baked at once.
    """

    def __init__(
        self, display: Display, level: Level, pixels_per_m: int, worker: TileWorker | None = None
    ) -> None:
        self.level = level
        self.pixels_per_m = pixels_per_m
        self.baked_in_frames = 0
        """Number of tiles that a frame has had to wait for."""
        self._display = display
        self._worker = worker
        self._job = BakingJob(level, pixels_per_m, flat=False)
        if worker:
            # This starts the worker's process, which can then load while the first frame is prepared.
            worker.order(self._job, [])
        self._baker = TileBaker(level, pixels_per_m, flat=False)
        self.scenery = self._baker.scenery
        self.tall = TallScenery(display, self.scenery, pixels_per_m, self._baker.daylight)
        """The tall scenery on the tiles, which is drawn after the cars."""
        self._tiles: dict[Key, Tile] = {}
        self._scaled: WeakKeyDictionary[Camera, ScaledTiles] = WeakKeyDictionary()
        self._cameras: WeakKeyDictionary[Camera, int] = WeakKeyDictionary()
        """The cameras in use, each with the number of frames that it has drawn."""
        self._spare_pictures: list[Picture] = []
        """Textures that tiles have given up. Reusing one is quicker than making one."""
        self._to_upload: list[Key] = []
        """Tiles that will soon need a texture, the most urgent last."""
        self._plans = 0
        self.marks = SkidMarks()
        self._unpainted: list[tuple[Tile, Key, Mark]] = []
        self._capacity = MAX_PIXELS_KEPT // (TILE_M * pixels_per_m) ** 2

    def draw(self, camera: Camera) -> None:
        """Draw the ground tiles in the camera's view, and prepare those that it may see soon."""
        frame = self._cameras.get(camera, 0) + 1
        self._cameras[camera] = frame
        if frame == 1 and self._uploads_ahead:
            self._reserve_pictures()
        tiles = {key: self._tiles.get(key) or self._awaited(key) for key in tiles_in_view(camera)}
        for key, tile in tiles.items():
            if tile.unshown and self._may_refresh_marks(key, frame):
                tile.show_marks()
        if camera.turn:
            for (column, row), tile in tiles.items():
                corners = (camera.project((column + i) * TILE_M, (row + j) * TILE_M) for i, j in _CORNERS)
                self._display.draw_quad(self._picture(tile), [(round(x), round(y)) for x, y in corners])
        else:
            self._show_upright(tiles, camera)
        for _ in range(len(self._to_upload) // UPLOAD_BACKLOG):
            self._upload_next()
        if self._worker and self._worker.has_tiles:
            self._display.chores.add(self._receive_next)
        if frame % FORECAST_EVERY == 1:
            self._display.chores.add(self._plan)

    @property
    def _uploads_ahead(self) -> bool:
        return self._worker is not None and not self._display.software

    def _reserve_pictures(self) -> None:
        """Make the textures that the cameras need when fully zoomed out, so that no later frame has to."""
        wanted = sum(most_tiles_near(camera, SPREAD * UPLOAD_AHEAD_S) for camera in self._cameras)
        owned = len(self._spare_pictures) + sum(1 for tile in self._tiles.values() if tile.picture)
        side = TILE_M * self.pixels_per_m
        blank = pygame.Surface((side, side), pygame.SRCALPHA)
        count = min(wanted, MAX_PIXELS_RESERVED // side**2) - owned
        self._spare_pictures += [self._display.opaque_picture(blank) for _ in range(count)]

    def _receive_next(self) -> bool:
        """Take one tile from the worker, and return whether there was one."""
        tiles = self._worker.collect(self._job, 1) if self._worker else []
        for baked in tiles:
            self._receive(baked)
        return bool(tiles)

    def _receive(self, baked: BakedTile) -> None:
        """Store a tile from the worker, and add the skid marks that were made while it was being baked."""
        self.tall.receive(baked.tall_items, baked.tall_art)
        for chunk, ground in baked.chunks.items():
            self.level.ground.adopt(chunk, ground)
        marks = self.marks.on(baked.key)
        marks_were_cleared = baked.marks and baked.marks[-1] not in marks
        if baked.key in self._tiles or marks_were_cleared:
            return
        drawn = set(baked.marks)
        for mark in marks:
            if mark not in drawn:
                self._baker.draw_skid_mark(baked.image, baked.key, mark)
        # The worker's images have an alpha channel, which is slow to draw with no GPU.
        self._tiles[baked.key] = Tile(baked.image.convert(_OPAQUE) if self._display.software else baked.image)

    def _plan(self) -> None:
        """Order and queue for upload the tiles that the cameras will need, and free those that they won't."""
        if not self._cameras:
            return
        self._plans += 1
        due_s: dict[Key, float] = {}
        for camera in self._cameras:
            for key, seconds in (forecast(camera) | dict.fromkeys(tiles_in_view(camera), 0.0)).items():
                if seconds < due_s.get(key, inf):
                    due_s[key] = seconds
        if self._worker:
            missing = sorted(due_s.keys() - self._tiles.keys(), key=due_s.__getitem__)
            self._worker.order(self._job, [(key, self.marks.on(key)) for key in missing])
        soon = []
        unwanted = []
        for key, tile in self._tiles.items():
            if key not in due_s:
                if tile.picture:
                    self._spare_pictures.append(tile.picture)
                tile.picture = None
                unwanted.append(key)
                continue
            tile.wanted_in_plan = self._plans
            if tile.picture is None and due_s[key] < UPLOAD_AHEAD_S and self._uploads_ahead:
                soon.append(key)
        self._to_upload = sorted(soon, key=due_s.__getitem__, reverse=True)
        spare = max(SPARE_TILES, self._capacity - len(due_s))
        unwanted.sort(key=lambda key: self._tiles[key].wanted_in_plan)
        for key in unwanted[:-spare]:
            del self._tiles[key]
        if self._to_upload:
            self._display.chores.add(self._upload_next)

    def _upload_next(self) -> bool:
        """Give the most urgent tile its texture, and return whether others are waiting for theirs."""
        if self._to_upload and (tile := self._tiles.get(self._to_upload.pop())):
            self._picture(tile)
        return bool(self._to_upload)

    def _show_upright(self, tiles: dict[Key, Tile], camera: Camera) -> None:
        """Draw whole columns of tiles with north up. They share whole-pixel corners, so no seam opens."""
        west, south = camera.project(0.0, 0.0)
        side = TILE_M * camera.scale
        (first_column, first_row), (last_column, last_row) = min(tiles), max(tiles)
        xs = [round(west + column * side) for column in range(first_column, last_column + 2)]
        ys = [round(south - row * side) for row in range(first_row, last_row + 2)]
        rows = [(top, bottom - top) for bottom, top in pairwise(ys)]
        boxes = [(left, top, right - left, height) for left, right in pairwise(xs) for top, height in rows]
        if not self._display.software:
            self._display.draw_all([(self._picture(tile), None) for tile in tiles.values()], boxes, None)
            return
        images = self._scaled.setdefault(camera, ScaledTiles()).fitted(tiles, ceil(side))
        for image, box in zip(images.values(), boxes, strict=True):
            self._display.stretch_image(image, pygame.Rect(box))

    def _awaited(self, key: Key) -> Tile:
        """Return a tile that is in view but not in the cache. It is baked now, unless the worker has it."""
        while self._receive_next():
            pass
        if key not in self._tiles:
            self._tiles[key] = Tile(self._baker.bake(key, self.marks.on(key)))
            self.baked_in_frames += 1
        return self._tiles[key]

    def _may_refresh_marks(self, key: Key, frame: int) -> bool:
        """Return whether the tile `key` may show its new skid marks in a camera's frame number `frame`.

        With a GPU it always may. With no GPU, each tile gets a turn once every `MARK_REFRESH_FRAMES` frames.
        """
        return not self._display.software or (frame + key[0] - key[1]) % MARK_REFRESH_FRAMES == 0

    def _picture(self, tile: Tile) -> Picture:
        if tile.picture is None and self._spare_pictures:
            tile.picture = self._spare_pictures.pop()
            self._display.refresh(tile.picture, tile.image)
        elif tile.picture is None:
            tile.picture = self._display.opaque_picture(tile.image)
        elif tile.change and tile.uploaded_version is tile.change[0]:
            self._display.refresh(tile.picture, tile.image, tile.change[1])
        elif tile.uploaded_version is not tile.version:
            self._display.refresh(tile.picture, tile.image)
        tile.uploaded_version = tile.version
        return tile.picture

    def mark(self, mark: Mark, can_wait: bool = False) -> None:
        """Store a skid mark, and draw it on the cached tiles that it crosses, as a chore if it `can_wait`."""
        (x0, y0), (x1, y1), _, _ = mark
        r = MARK_WIDTH_M
        for key in tiles_within((min(x0, x1) - r, min(y0, y1) - r, max(x0, x1) + r, max(y0, y1) + r)):
            self.marks.add(key, mark)
            tile = self._tiles.get(key)
            if tile and can_wait:
                self._unpainted.append((tile, key, mark))
                self._display.chores.add(self._paint_waiting_marks)
            elif tile:
                tile.note_marks(self._baker.draw_skid_mark(tile.image, key, mark))

    def _paint_waiting_marks(self) -> bool:
        for tile, key, mark in self._unpainted[:MARKS_IN_A_CHORE]:
            tile.note_marks(self._baker.draw_skid_mark(tile.image, key, mark))
        del self._unpainted[:MARKS_IN_A_CHORE]
        return bool(self._unpainted)

    def clear_cache(self) -> None:
        """Free everything cached for this level. The caches are rebuilt on demand."""
        self._tiles.clear()
        self._scaled.clear()
        self._cameras.clear()
        self._spare_pictures.clear()
        self.level.ground.clear_cache()
        clear_sprites()

    def clear_marks(self) -> None:
        """Remove every skid mark."""
        for key in self.marks.by_tile:
            self._tiles.pop(key, None)
        self._scaled.clear()
        self._cameras.clear()
        self.marks.by_tile.clear()
