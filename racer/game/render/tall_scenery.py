"""Trees and buildings, which lean away from the middle of the view and pass over the cars."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import cos, dist, radians, sin
from operator import itemgetter
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from pygame import Rect

from racer.api import Color, Point
from racer.game.art.props.lit_brush import GLASS
from racer.game.art.props.tall import GANTRY_LIGHT, TREES, Lamp
from racer.game.art.time_of_day import Daylight
from racer.game.gfx.atlas import Atlas
from racer.game.gfx.display import Display
from racer.game.render.camera import Camera
from racer.game.render.effects_quality import Effects
from racer.game.render.gantry_drawing import draw_gantry
from racer.game.render.recent_items import RecentItems
from racer.game.render.sprite import PackedSprite, Sprite
from racer.game.render.sprite_field import SpriteField, raised_terms
from racer.game.render.tall_art import Face, TallArt, lamp_of, paint_tall, tall_items
from racer.game.render.tall_sprites import sprite_key, walls_of
from racer.game.render.tile_baker import Key
from racer.game.render.tile_forecast import columns_and_rows
from racer.game.scenery import Gantry, Scenery, SceneryItem
from racer.track.spline import Floats

REACH_M = 14.0
"""Maximum distance outside the view from which tall scenery can lean into the view, in metres."""
LEAD_M = 8.0
"""Extra distance within which scenery is gathered, in metres, so that the next gathering can wait."""
WINDOW_PITCH_M = 2.3
MIN_WINDOWED_PIXELS = 5.0
"""Minimum apparent height of a wall for its windows to be drawn, in pixels."""
TREE_SIZE_STEP = 0.04
TREE_PAGE_PIXELS = 2048
"""The side of a texture that holds all the trees of a shipped level."""
MAX_TILES_KEPT = 1200
MAX_SPRITES_KEPT = 400
_LIT_WINDOW = (255, 236, 130)


class _TallSprites(NamedTuple):
    """The fields of a `TallArt`, with a sprite in place of each image."""

    sprites: list[Sprite]
    faces: list[Face]


@dataclass(frozen=True)
class _TallItems:
    """The tall scenery and the lamps on one or more tiles."""

    slices: SpriteField
    """The horizontal slices that trees are drawn from."""
    heights_m: Floats
    is_essential: NDArray[np.bool_]
    """Whether each slice is drawn even at low effects quality."""
    buildings: list[SceneryItem]
    gantries: list[Gantry]
    lamps: list[tuple[Point, Lamp]]


def _tiles_around(camera: Camera, margin_m: float) -> Rect:
    """Return the columns and rows of the tiles that are within `margin_m` of the bounds of a view."""
    columns, rows = columns_and_rows(camera.bounds(margin_m))
    return Rect(columns.start, rows.start, len(columns), len(rows))


def _joined(tiles: list[_TallItems]) -> _TallItems:
    heights_m = np.concatenate([tile.heights_m for tile in tiles])
    upwards = heights_m.argsort(kind="stable")
    sprites = np.concatenate([tile.slices.sprites for tile in tiles])
    terms = np.concatenate([tile.slices.terms for tile in tiles], axis=1)
    return _TallItems(
        SpriteField(sprites[upwards], terms.take(upwards, axis=1)),
        heights_m[upwards],
        np.concatenate([tile.is_essential for tile in tiles])[upwards],
        [building for tile in tiles for building in tile.buildings],
        [gantry for tile in tiles for gantry in tile.gantries],
        [lamp for tile in tiles for lamp in tile.lamps],
    )


class TallScenery:
    """Draws trees, buildings and gantries in perspective, in every frame.

    Other scenery is flat, and `TileBaker` paints it once into the ground tiles.
    """

    def __init__(self, display: Display, scenery: Scenery, pixels_per_m: int, daylight: Daylight) -> None:
        self._display = display
        self._scenery = scenery
        self._pixels_per_m = pixels_per_m
        self._window_color = _LIT_WINDOW if daylight.needs_lamps else GLASS
        self._haze = daylight.haze
        self._dark = daylight.needs_lamps
        self._tiles: RecentItems[Key, _TallItems] = RecentItems(MAX_TILES_KEPT)
        self._sprites: RecentItems[SceneryItem, _TallSprites] = RecentItems(MAX_SPRITES_KEPT)
        self._atlas = Atlas(display, TREE_PAGE_PIXELS)
        self._to_upload: list[Sprite] = []
        self._views: WeakKeyDictionary[Camera, tuple[Rect, _TallItems]] = WeakKeyDictionary()
        """The tiles that have been gathered for each camera, and what is on them."""
        self._outgrown: set[Camera] = set()

    def receive(self, items: dict[Key, list[SceneryItem]], art: dict[SceneryItem, TallArt]) -> None:
        """Store tiles' items and their images, which would otherwise be worked out when first seen."""
        for item, painted in art.items():
            if self._sprites.get(item) is None:
                self._store_sprites(item, painted)
        for key, on_tile in items.items():
            if self._tiles.get(key) is None:
                self._tiles.add(key, self._arranged(key, on_tile))

    def _upload_next(self) -> bool:
        """Give one new sprite its texture before it is seen, and return whether others are waiting."""
        self._to_upload.pop().upload()
        return bool(self._to_upload)

    def _store_sprites(self, key: SceneryItem, art: TallArt) -> _TallSprites:
        sprites: list[Sprite]
        if key.kind in TREES:
            sprites = [
                PackedSprite(self._display, image, self._pixels_per_m, self._atlas) for image in art.images
            ]
        else:
            sprites = [Sprite(self._display, image, self._pixels_per_m, 0.5) for image in art.images]
        if sprites and not self._display.software:
            self._to_upload += sprites
            self._display.chores.add(self._upload_next)
        return self._sprites.add(key, _TallSprites(sprites, art.faces))

    def _sprites_of(self, key: SceneryItem) -> _TallSprites:
        return self._sprites.get(key) or self._store_sprites(
            key, paint_tall(key, self._pixels_per_m, self._haze)
        )

    def _on_tile(self, key: Key) -> _TallItems:
        return self._tiles.get(key) or self._tiles.add(
            key, self._arranged(key, tall_items(self._scenery, key))
        )

    def _arranged(self, key: Key, items: list[SceneryItem]) -> _TallItems:
        slices = []
        sprites = []
        buildings = []
        gantries = self._scenery.gantries.get(key, [])
        lamps = [(gantry.middle, GANTRY_LIGHT) for gantry in gantries]
        for item in items:
            if tree := TREES.get(item.kind):
                for layer, sprite in zip(tree, self._sprites_of(sprite_key(item)).sprites, strict=True):
                    if layer.height and not (layer.shaded and self._dark):
                        width_m = sprite.image.width / self._pixels_per_m
                        height_m = item.radius * layer.height
                        slices.append((item.x, item.y, height_m, width_m, layer.essential))
                        sprites.append(sprite)
            elif walls_of(item):
                buildings.append(item)
            if lamp := lamp_of(item):
                turn = radians(item.degrees)
                lamps.append(((item.x - lamp.ahead_m * sin(turn), item.y + lamp.ahead_m * cos(turn)), lamp))
        x, y, heights_m, widths_m, essential = np.array(slices).reshape(-1, 5).T
        field = SpriteField(np.array(sprites, object), raised_terms(x, y, widths_m, heights_m))
        return _TallItems(field, heights_m, essential > 0, buildings, gantries, lamps)

    def _near(self, camera: Camera) -> _TallItems:
        """Return the tall scenery that may appear in a camera's view, with tree slices sorted by height."""
        covered = self._views[camera][0] if camera in self._views else None
        if covered and covered.contains(_tiles_around(camera, REACH_M + LEAD_M)):
            return self._views[camera][1]
        if covered and covered.contains(_tiles_around(camera, REACH_M)):
            self._outgrown.add(camera)
            self._display.chores.add(self._gather_next)
        else:
            self._gather_for(camera)
        return self._views[camera][1]

    def _gather_next(self) -> bool:
        """Gather the scenery for one camera that is near the edge of its own. Return whether others are."""
        if self._outgrown:
            self._gather_for(self._outgrown.pop())
        return bool(self._outgrown)

    def _gather_for(self, camera: Camera) -> None:
        tiles = _tiles_around(camera, REACH_M + LEAD_M)
        keys = product(range(tiles.left, tiles.right), range(tiles.top, tiles.bottom))
        self._views[camera] = tiles, _joined([self._on_tile(key) for key in keys])
        self._outgrown.discard(camera)

    def lamps(self, camera: Camera) -> list[tuple[Point, Lamp]]:
        """Return the lamps in and around a camera's view, each with the centre of its pool of light."""
        return self._near(camera).lamps

    def draw(self, camera: Camera, time: float, effects: Effects) -> None:
        """Draw the buildings, trees and gantries that are in view."""
        near = self._near(camera)
        seen = [item for item in near.buildings if camera.sees(item.x, item.y, 1.3 * item.radius)]
        # A building leans over the buildings that are further from the eye, so the furthest is drawn first.
        for item in sorted(seen, key=lambda item: -abs(camera.from_eye(item.x, item.y))):
            self._draw_building(camera, item, effects)
        if near.heights_m.size:
            self._draw_trees(camera, near, effects)
        for gantry in near.gantries:
            if camera.sees(*gantry.middle, dist(gantry.left, gantry.right) / 2):
                board = self._sprites_of(gantry.board).sprites[0] if gantry.board else None
                draw_gantry(self._display, camera, gantry, board, time)

    def _draw_trees(self, camera: Camera, near: _TallItems, effects: Effects) -> None:
        slices = near.slices
        if effects.low:
            slices = SpriteField(slices.sprites[near.is_essential], slices.terms[:, near.is_essential])
        slices.in_view(camera).draw(self._display, TREE_SIZE_STEP)

    def _draw_building(self, camera: Camera, item: SceneryItem, effects: Effects) -> None:
        (roof,), faces = self._sprites_of(sprite_key(item))
        walls = walls_of(item)
        assert walls
        roof_at = camera.project_above(item.x, item.y, walls.height_m)
        growth = camera.growth(walls.height_m)
        windows = walls.windows and not effects.low
        self._display.fill_opaque(self._wall_panels(camera, item, faces, growth, windows))
        roof.draw(roof_at, camera.scale * growth, camera.degrees(0.0))

    def _wall_panels(
        self, camera: Camera, item: SceneryItem, faces: list[Face], growth: float, windows: bool
    ) -> Iterator[tuple[list[Point], Color]]:
        """Yield (corner pixels, colour) for each visible wall of a building, and for its windows.

        The furthest wall comes first. `growth` is `Camera.growth` at the height of the roof. Windows are left
        out if `windows` is false.
        """
        # Offsets on the screen are complex numbers here.
        eye = complex(*camera.eye)
        facing = []
        origin = camera.from_eye(item.x, item.y)
        east = camera.from_eye(item.x + 1, item.y) - origin
        for start, end, color in faces:
            left, right = origin + east * start, origin + east * end
            if (left.conjugate() * right).imag > 0:
                facing.append((-abs(left + right), left, right - left, color))
        for _, left, along, color in sorted(facing, key=itemgetter(0)):
            yield _panel(eye, left, left + along, 1.0, growth), color
            tall = abs((left.conjugate() * along).imag) * (growth - 1) > MIN_WINDOWED_PIXELS * abs(along)
            if windows and tall:
                count = int(abs(along) / camera.scale / WINDOW_PITCH_M)
                foot = 1 + 0.3 * (growth - 1)
                head = 1 + 0.72 * (growth - 1)
                for i in range(count):
                    window_left = left + (i + 0.28) / count * along
                    window_right = left + (i + 0.72) / count * along
                    yield _panel(eye, window_left, window_right, foot, head), self._window_color


def _panel(eye: complex, left: complex, right: complex, foot: float, head: float) -> list[Point]:
    """Return the corner pixels of an upright rectangle, such as a wall or a window, in perspective.

    `eye` is the pixel that the camera is directly above. `left` and `right` are the pixel offsets from `eye`
    to the ground under the rectangle's ends. `foot` and `head` are the values of `Camera.growth` at its
    bottom and top.
    """
    a = eye + left * foot
    b = eye + right * foot
    c = eye + right * head
    d = eye + left * head
    return [(a.real, a.imag), (b.real, b.imag), (c.real, c.imag), (d.real, d.imag)]
