"""The cache of ground tile images, which are rendered shortly before they come into view."""

from dataclasses import dataclass, field
from math import ceil, copysign, inf
from typing import NamedTuple
from weakref import WeakKeyDictionary

import pygame

from racer.game.art.terrain.ground import TILE_M
from racer.game.gfx.display import Display, Picture
from racer.game.render.camera import Camera
from racer.game.render.skid_marks import SkidMarks
from racer.game.render.tall_scenery import TallScenery
from racer.game.render.tile_baker import MARK_WIDTH_M, Key, Mark, TileBaker, clear_sprites
from racer.game.render.tile_forecast import forecast, tiles_in_view, tiles_within
from racer.game.render.tile_process import BakedTile, BakingJob
from racer.game.render.tile_worker import TileWorker
from racer.track.level import Level

MAX_PIXELS_KEPT = 14_000_000
SPARE_TILES = 30
"""Number of tiles that are kept besides those that cameras see or may soon see, even over the pixel limit."""
FORECAST_EVERY = 5
"""Number of frames between a camera's forecasts of the tiles that it will need."""
UPLOAD_AHEAD_S = 0.5
"""Tiles that could come into view within this many seconds get their textures, one tile in each frame."""
MARK_REFRESH_FRAMES = 4
"""Number of frames between updates of a ground tile's visible skid marks, when there is no GPU."""
SIZE_TOLERANCE = 0.035
"""Fraction by which a tile's cached, scaled image may be the wrong size before it is remade.

Scaled images of ground tiles are cached only when there is no GPU.
"""
MAX_COPIES_PER_FRAME = 3
"""Number of ground tiles rescaled in one frame before the looser `ROUGH_SIZE_TOLERANCE` applies."""
ROUGH_SIZE_TOLERANCE = 0.15
"""Fraction by which a tile's cached, scaled image may be the wrong size in a busy frame.

It replaces `SIZE_TOLERANCE` once the frame has rescaled `MAX_COPIES_PER_FRAME` tiles.
"""
ZOOM_LEAD = 0.025
"""Fraction by which a ground tile is rescaled beyond the size needed, while the camera zooms.

The cached image is made larger when zooming in and smaller when zooming out, so it stays usable for longer.
"""
_CORNERS = ((0, 1), (1, 1), (1, 0), (0, 0))


@dataclass
class _Tile:
    image: pygame.Surface
    picture: Picture | None = None
    """The tile's texture, or None. Tiles far from view drop theirs, which halves their memory use."""
    unshown: pygame.Rect | None = None
    """The area of `image` with new skid marks that are not on screen yet, or None if there are none."""
    version: object = field(default_factory=object)
    """A token that identifies the tile's appearance, so that outdated copies can be detected.

    It is replaced whenever new skid marks are to be shown.
    """
    change: tuple[object, pygame.Rect] | None = None
    """The tile's previous `version` token, and the area of `image` that has changed since then."""
    uploaded_version: object = None
    """The version of the tile that was last uploaded to `picture`."""


class _Copy(NamedTuple):
    image: pygame.Surface
    version: object


@dataclass
class _Outlook:
    """The tiles that one camera needs."""

    due_s: dict[Key, float] = field(default_factory=dict)
    """The seconds until each tile could be in view, at the time of the last forecast."""
    frames: int = 0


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
        self._tiles: dict[Key, _Tile] = {}
        self._copies: WeakKeyDictionary[Camera, dict[Key, _Copy]] = WeakKeyDictionary()
        self._outlooks: WeakKeyDictionary[Camera, _Outlook] = WeakKeyDictionary()
        self._to_upload: list[Key] = []
        """Tiles that will soon need a texture, the most urgent last."""
        self._marks = SkidMarks()
        self._draws = 0
        self._capacity = MAX_PIXELS_KEPT // (TILE_M * pixels_per_m) ** 2

    def draw(self, camera: Camera) -> None:
        """Draw the ground tiles in the camera's view, and prepare those that it may see soon."""
        self._draws += 1
        if self._worker:
            for baked in self._worker.collect(self._job):
                self._receive(baked)
        tiles = {key: self._tile(key) for key in tiles_in_view(camera)}
        if camera.turn:
            for (column, row), tile in tiles.items():
                corners = (camera.project((column + i) * TILE_M, (row + j) * TILE_M) for i, j in _CORNERS)
                self._display.draw_quad(self._picture(tile), [(round(x), round(y)) for x, y in corners])
        else:
            self._show_upright(tiles, camera)
        # Cameras begin at different counts, so that they take turns to make forecasts.
        outlook = self._outlooks.setdefault(camera, _Outlook(frames=-len(self._outlooks)))
        if outlook.frames % FORECAST_EVERY == 0 or not outlook.due_s:
            outlook.due_s = forecast(camera) | dict.fromkeys(tiles, 0.0)
            self._plan()
        elif self._to_upload and (coming := self._tiles.get(self._to_upload.pop())):
            self._picture(coming)
        outlook.frames += 1

    def _receive(self, baked: BakedTile) -> None:
        """Store a tile from the worker, and add the skid marks that were made while it was being baked."""
        self.tall.receive(baked.tall_items, baked.tall_art)
        marks = self._marks.on(baked.key)
        drawn = set(baked.marks)
        marks_were_cleared = drawn and drawn.isdisjoint(marks)
        if baked.key in self._tiles or marks_were_cleared:
            return
        for mark in marks:
            if mark not in drawn:
                self._baker.draw_skid_mark(baked.image, baked.key, mark)
        self._tiles[baked.key] = _Tile(baked.image)

    def _plan(self) -> None:
        """Order and queue for upload the tiles that the cameras will need, and free those that they won't."""
        due_s: dict[Key, float] = {}
        for outlook in self._outlooks.values():
            for key, seconds in outlook.due_s.items():
                if seconds < due_s.get(key, inf):
                    due_s[key] = seconds
        if self._worker:
            missing = sorted(due_s.keys() - self._tiles.keys(), key=due_s.__getitem__)
            self._worker.order(self._job, [(key, self._marks.on(key)) for key in missing])
        soon = []
        unwanted = []
        for key, tile in self._tiles.items():
            if key not in due_s:
                tile.picture = None
                unwanted.append(key)
            elif tile.picture is None and due_s[key] < UPLOAD_AHEAD_S and not self._display.software:
                soon.append(key)
        self._to_upload = sorted(soon, key=due_s.__getitem__, reverse=True)
        spare = max(SPARE_TILES, self._capacity - len(due_s))
        for key in unwanted[:-spare]:
            del self._tiles[key]

    def _show_upright(self, tiles: dict[Key, _Tile], camera: Camera) -> None:
        """Draw tiles with north up. Neighbours share whole-pixel corners, so that no seam opens."""
        west, south = camera.project(0.0, 0.0)
        side = TILE_M * camera.scale
        copies = self._scaled_copies(tiles, camera, ceil(side)) if self._display.software else {}
        for (column, row), tile in tiles.items():
            left, right = round(west + column * side), round(west + (column + 1) * side)
            top, bottom = round(south - (row + 1) * side), round(south - row * side)
            box = left, top, right - left, bottom - top
            if copies:
                self._display.stretch_image(copies[column, row].image, pygame.Rect(box))
            else:
                self._display.draw(self._picture(tile), box)

    def _scaled_copies(self, tiles: dict[Key, _Tile], camera: Camera, side: int) -> dict[Key, _Copy]:
        """Return a copy of each tile's image, scaled to about `side` pixels wide.

        The previous frame's copies are reused if their size is close enough, because rescaling is slow.
        """
        before = self._copies.get(camera, {})
        copies: dict[Key, _Copy] = {}
        self._copies[camera] = copies
        misfits = {}
        for key, tile in tiles.items():
            copy = before.get(key)
            if copy and tile.change and copy.version is tile.change[0]:
                _rescale_part(tile.image, copy.image, tile.change[1])
                copy = _Copy(copy.image, tile.version)
            misfits[key] = inf
            if copy and copy.version is tile.version:
                copies[key] = copy
                misfits[key] = abs(copy.image.width / side - 1)
        # The worst go first, so that a quick zoom spreads its rescaling over several frames.
        for rank, key in enumerate(sorted(misfits, key=misfits.__getitem__, reverse=True)):
            tolerance = SIZE_TOLERANCE if rank < MAX_COPIES_PER_FRAME else ROUGH_SIZE_TOLERANCE
            if misfits[key] <= tolerance:
                break
            lead = 0.0
            if misfits[key] < ROUGH_SIZE_TOLERANCE:
                lead = copysign(ZOOM_LEAD, side - copies[key].image.width)
            width = round(side * (1 + lead))
            copies[key] = _Copy(
                pygame.transform.smoothscale(tiles[key].image, (width, width)), tiles[key].version
            )
        return copies

    def _tile(self, key: Key) -> _Tile:
        if key not in self._tiles:
            self._tiles[key] = _Tile(self._baker.bake(key, self._marks.on(key)))
            self.baked_in_frames += 1
        # Reinserting the tile keeps the dictionary in order of use.
        tile = self._tiles.pop(key)
        self._tiles[key] = tile
        if tile.unshown and self._may_refresh_marks(key):
            tile.change = tile.version, tile.unshown
            tile.unshown = None
            tile.version = object()
        return tile

    def _may_refresh_marks(self, key: Key) -> bool:
        """Return whether the tile `key` may show its new skid marks in this frame.

        With a GPU it always may. With no GPU, each tile gets a turn once every `MARK_REFRESH_FRAMES` frames.
        """
        return not self._display.software or (self._draws + key[0] - key[1]) % MARK_REFRESH_FRAMES == 0

    def _picture(self, tile: _Tile) -> Picture:
        if tile.picture is None:
            tile.picture = self._display.picture(tile.image)
        elif tile.change and tile.uploaded_version is tile.change[0]:
            self._display.refresh(tile.picture, tile.image, tile.change[1])
        elif tile.uploaded_version is not tile.version:
            self._display.refresh(tile.picture, tile.image)
        tile.uploaded_version = tile.version
        return tile.picture

    def mark(self, mark: Mark) -> None:
        """Store a skid mark, and draw the mark on the cached tiles that it crosses."""
        (x0, y0), (x1, y1), _, _ = mark
        r = MARK_WIDTH_M
        for key in tiles_within((min(x0, x1) - r, min(y0, y1) - r, max(x0, x1) + r, max(y0, y1) + r)):
            self._marks.add(key, mark)
            tile = self._tiles.get(key)
            if tile is None:
                continue
            changed = self._baker.draw_skid_mark(tile.image, key, mark)
            if changed:
                tile.unshown = changed.union(tile.unshown) if tile.unshown else changed

    def clear_cache(self) -> None:
        """Free everything cached for this level. The caches are rebuilt on demand."""
        self._tiles.clear()
        self._copies.clear()
        self.level.ground.clear_cache()
        clear_sprites()

    def clear_marks(self) -> None:
        """Remove every skid mark."""
        for key in self._marks.by_tile:
            self._tiles.pop(key, None)
        self._copies.clear()
        self._outlooks.clear()
        self._marks.by_tile.clear()
        self._draws = 0


def _rescale_part(image: pygame.Surface, copy: pygame.Surface, part: pygame.Rect) -> None:
    """Update `copy`, a scaled copy of the square `image`, where the rectangle `part` has changed."""
    zoom = copy.width / image.width
    left, top, right, bottom = (round(zoom * edge) for edge in (*part.topleft, *part.bottomright))
    box = pygame.Rect(left, top, right - left, bottom - top).inflate(2, 2).clip(copy.get_rect())
    left, top, right, bottom = (round(edge / zoom) for edge in (*box.topleft, *box.bottomright))
    if source := pygame.Rect(left, top, right - left, bottom - top):
        copy.blit(pygame.transform.smoothscale(image.subsurface(source), box.size), box)
