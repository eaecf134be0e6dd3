"""Trees and buildings, which lean away from the middle of the view and pass over the cars."""

from dataclasses import dataclass
from itertools import product
from math import cos, dist, radians, sin
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from pygame import Rect

from racer.api import Point
from racer.game.art.props.lit_brush import GLASS
from racer.game.art.props.tall import GANTRY_LIGHT, TREES, Lamp
from racer.game.art.time_of_day import Daylight
from racer.game.gfx.atlas import Atlas
from racer.game.gfx.display import Display
from racer.game.render.building_drawing import Building, draw_buildings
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
    buildings: list[Building]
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
            elif walls := walls_of(item):
                (roof,), faces = self._sprites_of(sprite_key(item))
                buildings.append(Building(item.x, item.y, item.radius, walls, roof, faces))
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
        draw_buildings(self._display, camera, near.buildings, None if effects.low else self._window_color)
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
