"""The cache of ground tile images, which are rendered shortly before they come into view."""

from dataclasses import dataclass, field
from math import ceil, copysign, floor, hypot, sqrt
from time import perf_counter
from typing import NamedTuple
from weakref import WeakKeyDictionary

import pygame

from racer.api import clamp
from racer.game.art.terrain.ground import TILE_M
from racer.game.gfx.display import Display, Picture
from racer.game.render.camera import Camera
from racer.game.render.skid_marks import SkidMarks
from racer.game.render.tall_scenery import TallScenery
from racer.game.render.tall_sprites import tree_slices
from racer.game.render.tile_baker import (
    MARK_WIDTH_M,
    Baking,
    Key,
    Mark,
    TileBaker,
    finish,
    sprite_of,
    tall_shadow_of,
)
from racer.track.level import Level

MAX_PIXELS_KEPT = 14_000_000
AHEAD_M = 3.5
"""Ground tiles within this many metres of the view are rendered in advance."""
AHEAD_S = 0.65
"""Ground tiles that the view will reach within this many seconds are rendered in advance."""
BAKING_S = 0.003
"""Maximum time per frame for rendering ground tiles that are not yet in view, in seconds."""
MIN_BAKING_S = 0.0005
"""Time allowed for rendering ground tiles in advance even when a frame is late, in seconds."""
BAKED_BY_S = 0.006
"""Deadline for rendering ground tiles in advance, in seconds after the start of a frame."""
MARK_REFRESH_FRAMES = 4
"""Number of frames between updates of a ground tile's visible skid marks, when there is no GPU."""
SIZE_TOLERANCE = 0.035
"""Fraction by which a tile's cached, scaled image may be the wrong size before it is remade.

Scaled images of ground tiles are cached only when there is no GPU.
"""
MAX_COPIES_PER_FRAME = 3
"""Number of ground tiles rescaled in one frame before the looser `ROUGH_SIZE_TOLERANCE` applies."""
ROUGH_SIZE_TOLERANCE = 0.07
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
    """The tile's texture, or None. Tiles out of view drop theirs, which halves their memory use."""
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


class TileCache:
    """A bounded cache of a level's rendered tiles, with the skid marks on them."""

    def __init__(self, display: Display, level: Level, pixels_per_m: int) -> None:
        self.level = level
        self.pixels_per_m = pixels_per_m
        self._display = display
        self._baker = TileBaker(level, pixels_per_m, flat=False)
        self.scenery = self._baker.scenery
        self.tall = TallScenery(display, self.scenery, pixels_per_m, self._baker.daylight)
        """The tall scenery on the tiles, which is drawn after the cars."""
        self._in_progress: tuple[Key, Baking] | None = None
        self._tiles: dict[Key, _Tile] = {}
        self._copies: WeakKeyDictionary[Camera, dict[Key, _Copy]] = WeakKeyDictionary()
        self._seen: WeakKeyDictionary[Camera, set[Key]] = WeakKeyDictionary()
        self._marks = SkidMarks()
        self._draws = 0
        self._capacity = MAX_PIXELS_KEPT // (TILE_M * pixels_per_m) ** 2

    def draw(self, camera: Camera) -> None:
        """Draw the ground tiles in the camera's view, and spend a little time rendering upcoming tiles."""
        now = perf_counter()
        seen = self._near(camera, 0.0)
        deadline = clamp(self._display.frame_began + BAKED_BY_S, now + MIN_BAKING_S, now + BAKING_S)
        self._draws += 1
        tiles = {key: self._tile(key) for key in seen}
        self._bake_ahead(camera, deadline)
        if camera.turn:
            for (column, row), tile in tiles.items():
                corners = (camera.project((column + i) * TILE_M, (row + j) * TILE_M) for i, j in _CORNERS)
                self._display.draw_quad(self._picture(tile), [(round(x), round(y)) for x, y in corners])
        else:
            self._show_upright(tiles, camera)
        self._trim(camera, set(seen))

    def _trim(self, camera: Camera, seen: set[Key]) -> None:
        before = self._seen.get(camera, seen)
        self._seen[camera] = seen
        for key in before.difference(*self._seen.values()) & self._tiles.keys():
            self._tiles[key].picture = None
        while len(self._tiles) > max(self._capacity, 2 * len(seen) + 40):
            del self._tiles[next(iter(self._tiles))]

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
        spare = MAX_COPIES_PER_FRAME
        copies: dict[Key, _Copy] = {}
        self._copies[camera] = copies
        for key, tile in tiles.items():
            copy = before.get(key)
            if copy and tile.change and copy.version is tile.change[0]:
                _rescale_part(tile.image, copy.image, tile.change[1])
                copy = _Copy(copy.image, tile.version)
            misfit = abs(copy.image.width / side - 1) if copy and copy.version is tile.version else 1.0
            tolerance = SIZE_TOLERANCE if spare > 0 else ROUGH_SIZE_TOLERANCE
            if not copy or misfit > tolerance:
                lead = 0.0
                if copy and misfit < ROUGH_SIZE_TOLERANCE:
                    lead = copysign(ZOOM_LEAD, side - copy.image.width)
                width = round(side * (1 + lead))
                copy = _Copy(pygame.transform.smoothscale(tile.image, (width, width)), tile.version)
                spare -= 1
            copies[key] = copy
        return copies

    def _tile(self, key: Key) -> _Tile:
        if key not in self._tiles and self._in_progress:
            self._store(self._in_progress[0], finish(self._in_progress[1]))
        if key not in self._tiles:
            self._store(key, finish(self._baker.baking(key, self._marks.on(key))))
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
        elif tile.uploaded_version is not tile.version:
            self._display.refresh(tile.picture, tile.image)
        tile.uploaded_version = tile.version
        return tile.picture

    def _store(self, key: Key, image: pygame.Surface) -> None:
        self._tiles[key] = _Tile(image)
        self._in_progress = None

    def _near(self, camera: Camera, margin_m: float, ahead_s: float = 0.0) -> list[Key]:
        west, south, east, north = camera.bounds(margin_m)
        vx, vy = camera.velocity
        x, y = vx * ahead_s, vy * ahead_s
        reach = margin_m + TILE_M / sqrt(2)
        keys = _keys((west + min(x, 0), south + min(y, 0), east + max(x, 0), north + max(y, 0)))
        if not camera.turn:
            return keys
        reach += hypot(x, y) / 2
        return [
            key
            for key in keys
            if camera.sees((key[0] + 0.5) * TILE_M - x / 2, (key[1] + 0.5) * TILE_M - y / 2, reach)
        ]

    def _bake_ahead(self, camera: Camera, deadline: float) -> None:
        while perf_counter() < deadline:
            if self._in_progress is None:
                key = self._next_to_bake(camera)
                if key is None:
                    return
                self._in_progress = key, self._baker.baking(key, self._marks.on(key))
            try:
                next(self._in_progress[1])
            except StopIteration as done:
                self._store(self._in_progress[0], done.value)

    def _next_to_bake(self, camera: Camera) -> Key | None:
        west, south, east, north = camera.bounds()

        def distance(key: Key) -> float:
            x, y = (key[0] + 0.5) * TILE_M, (key[1] + 0.5) * TILE_M
            return max(west - x, x - east, south - y, y - north)

        wanted = (key for key in self._near(camera, AHEAD_M, AHEAD_S) if key not in self._tiles)
        return min(wanted, key=distance, default=None)

    def mark(self, mark: Mark) -> None:
        """Store a skid mark, and draw the mark on the cached tiles that it crosses."""
        (x0, y0), (x1, y1), _, _ = mark
        r = MARK_WIDTH_M
        for key in _keys((min(x0, x1) - r, min(y0, y1) - r, max(x0, x1) + r, max(y0, y1) + r)):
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
        for cache in (sprite_of, tall_shadow_of, tree_slices):
            cache.cache_clear()

    def clear_marks(self) -> None:
        """Remove every skid mark."""
        for key in self._marks.by_tile:
            self._tiles.pop(key, None)
        self._copies.clear()
        self._marks.by_tile.clear()


def _rescale_part(image: pygame.Surface, copy: pygame.Surface, part: pygame.Rect) -> None:
    """Update `copy`, a scaled copy of the square `image`, where the rectangle `part` has changed."""
    zoom = copy.width / image.width
    left, top, right, bottom = (round(zoom * edge) for edge in (*part.topleft, *part.bottomright))
    box = pygame.Rect(left, top, right - left, bottom - top).inflate(2, 2).clip(copy.get_rect())
    left, top, right, bottom = (round(edge / zoom) for edge in (*box.topleft, *box.bottomright))
    if source := pygame.Rect(left, top, right - left, bottom - top):
        copy.blit(pygame.transform.smoothscale(image.subsurface(source), box.size), box)


def _keys(bounds: tuple[float, float, float, float]) -> list[Key]:
    west, south, east, north = (floor(side / TILE_M) for side in bounds)
    return [(column, row) for row in range(south, north + 1) for column in range(west, east + 1)]
