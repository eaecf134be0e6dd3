"""Trees and buildings, which lean away from the middle of the view and pass over the cars."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from math import cos, dist, floor, radians, sin
from operator import itemgetter
from weakref import WeakKeyDictionary

import numpy as np
import pygame
from numpy.typing import NDArray

from racer.api import Color, Point
from racer.game.art.brush import SUN, lit
from racer.game.art.props.lit_brush import GLASS
from racer.game.art.props.tall import GANTRY_LIGHT, LAMPS, TREES, Lamp, Walls
from racer.game.art.terrain.ground import TILE_M
from racer.game.art.time_of_day import Daylight
from racer.game.gfx.display import Display
from racer.game.render.camera import Camera
from racer.game.render.effects_quality import Effects
from racer.game.render.gantry_drawing import draw_gantry
from racer.game.render.sprite import Sprite, draw_batch
from racer.game.render.tall_sprites import sprite_key, tree_slices, wall_faces, walls_of
from racer.game.render.tile_baker import sprite_of
from racer.game.scenery import Gantry, Scenery, SceneryItem
from racer.track.spline import Floats

REACH_M = 14.0
"""Maximum distance outside the view from which tall scenery can lean into the view, in metres."""
WINDOW_PITCH_M = 2.3
MIN_WINDOWED_PIXELS = 5.0
"""Minimum apparent height of a wall for its windows to be drawn, in pixels."""
TREE_SIZE_STEP = 0.04
_LIT_WINDOW = (255, 236, 130)


@dataclass(frozen=True)
class _Building:
    roof: Sprite
    walls: Walls
    faces: list[tuple[complex, complex, Color]]
    """Each wall as (start, end, colour).

    Each end is a complex number: metres east (real) and south (imaginary) of the building's centre.
    """


@dataclass(frozen=True)
class _TallItems:
    """The tall scenery and the lamps on one or more tiles."""

    slices: Floats
    """The horizontal slices that trees are drawn from, as an array with one column per slice.

    The five rows are x, y, height and width in metres, and a flag that is 1 if the slice is drawn even at low
    effects quality.
    """
    sprites: NDArray[np.object_]
    """The `Sprite` for each horizontal tree slice, in the same order as the columns of `slices`."""
    buildings: list[SceneryItem]
    gantries: list[Gantry]
    lamps: list[tuple[Point, Lamp]]


def _margins(image: pygame.Surface) -> tuple[int, int]:
    """Return the width and height of an image's transparent border, in pixels.

    Each is the smaller of two opposite borders, so cropping by it keeps the image centred.
    """
    used = image.get_bounding_rect()
    return min(used.left, image.width - used.right), min(used.top, image.height - used.bottom)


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
        self._on_tile = lru_cache(maxsize=600)(self._gather)
        self._tree = lru_cache(maxsize=200)(self._make_tree)
        self._building = lru_cache(maxsize=120)(self._make_building)
        self._board = lru_cache(maxsize=20)(self._make_sprite)
        self._views: WeakKeyDictionary[Camera, tuple[list[int], _TallItems]] = WeakKeyDictionary()

    def _make_sprite(self, key: SceneryItem) -> Sprite:
        """Return an item's sprite, cropped symmetrically, since empty margins cost time in every frame."""
        image = sprite_of(key, self._pixels_per_m, False)
        x, y = _margins(image)
        cropped = image.subsurface(image.get_rect().inflate(-2 * max(0, x - 2), -2 * max(0, y - 2)))
        return Sprite(self._display, cropped.copy(), self._pixels_per_m, 0.5)

    def _make_tree(self, key: SceneryItem) -> list[Sprite]:
        """Return a sprite for each of the horizontal slices that make up a tree, cropped to a square."""
        sprites = []
        for whole in tree_slices(key, self._pixels_per_m):
            cut = 2 * min(_margins(whole))
            image = whole.subsurface(whole.get_rect().inflate(-cut, -cut)).copy()
            image.fill(self._haze, special_flags=pygame.BLEND_RGB_ADD)
            sprites.append(Sprite(self._display, image, self._pixels_per_m))
        return sprites

    def _make_building(self, key: SceneryItem) -> _Building:
        roof = self._make_sprite(key)
        walls = walls_of(key)
        assert walls
        faces: list[tuple[complex, complex, Color]] = []
        if walls.floats:
            return _Building(roof, walls, [])
        for start, end, roof_color in wall_faces(roof.image, self._pixels_per_m):
            sunny = ((end[1] - start[1]) * SUN[0] + (start[0] - end[0]) * SUN[1]) / dist(start, end)
            if walls.color:
                color = lit(walls.color, 0.17 * sunny - 0.17)
            else:
                color = lit(roof_color, 0.17 * sunny - 0.3)
            faces.append((complex(*start).conjugate(), complex(*end).conjugate(), color))
        return _Building(roof, walls, faces)

    def _gather(self, column: int, row: int) -> _TallItems:
        slices = []
        sprites = []
        buildings = []
        gantries = self._scenery.gantries.get((column, row), [])
        lamps = [(gantry.middle, GANTRY_LIGHT) for gantry in gantries]
        for item in self._scenery.on(column, row):
            if tree := TREES.get(item.kind):
                for layer, sprite in zip(tree, self._tree(sprite_key(item)), strict=True):
                    if layer.height and not (layer.shaded and self._dark):
                        width_m = sprite.image.width / self._pixels_per_m
                        slices.append((item.x, item.y, item.radius * layer.height, width_m, layer.essential))
                        sprites.append(sprite)
            elif walls_of(item):
                buildings.append(item)
            if lamp := LAMPS.get(item.kind.partition(" ")[0]):
                turn = radians(item.degrees)
                lamps.append(((item.x - lamp.ahead_m * sin(turn), item.y + lamp.ahead_m * cos(turn)), lamp))
        return _TallItems(
            np.array(slices).reshape(-1, 5).T, np.array(sprites, object), buildings, gantries, lamps
        )

    def _near(self, camera: Camera) -> _TallItems:
        """Return the tall scenery that may appear in a camera's view, with tree slices sorted by height."""
        bounds = [floor(side / TILE_M) for side in camera.bounds(REACH_M)]
        west, south, east, north = bounds
        if camera not in self._views or self._views[camera][0] != bounds:
            tiles = [
                self._on_tile(column, row)
                for column in range(west, east + 1)
                for row in range(south, north + 1)
            ]
            slices = np.concatenate([tile.slices for tile in tiles], axis=1)
            order = np.argsort(slices[2], kind="stable")
            nearby = _TallItems(
                slices.take(order, axis=1),
                np.concatenate([tile.sprites for tile in tiles])[order],
                [building for tile in tiles for building in tile.buildings],
                [gantry for tile in tiles for gantry in tile.gantries],
                [lamp for tile in tiles for lamp in tile.lamps],
            )
            self._views[camera] = (bounds, nearby)
        return self._views[camera][1]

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
        if near.sprites.size:
            self._draw_trees(camera, near, effects)
        for gantry in near.gantries:
            if camera.sees(*gantry.middle, dist(gantry.left, gantry.right) / 2):
                board = self._board(gantry.board) if gantry.board else None
                draw_gantry(self._display, camera, gantry, board, time)

    def _draw_trees(self, camera: Camera, near: _TallItems, effects: Effects) -> None:
        east, north, heights, widths, essential = near.slices
        growth = camera.growth(heights)
        x, y = camera.lifted(*camera.project_all(east, north), growth)
        sides = widths * camera.scale * growth
        visible = camera.shows(x, y, sides / 2)
        if effects.low:
            visible &= essential > 0
        shown = np.flatnonzero(visible)
        sprites = near.sprites[shown].tolist()
        draw_batch(self._display, sprites, (x[shown], y[shown]), sides[shown], size_step=TREE_SIZE_STEP)

    def _draw_building(self, camera: Camera, item: SceneryItem, effects: Effects) -> None:
        building = self._building(sprite_key(item))
        roof_at = camera.project_above(item.x, item.y, building.walls.height_m)
        growth = camera.growth(building.walls.height_m)
        self._display.fill_opaque(self._wall_panels(camera, item, building, growth, not effects.low))
        building.roof.draw(roof_at, camera.scale * growth, camera.degrees(0.0))

    def _wall_panels(
        self, camera: Camera, item: SceneryItem, building: _Building, growth: float, windows: bool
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
        for start, end, color in building.faces:
            left, right = origin + east * start, origin + east * end
            if (left.conjugate() * right).imag > 0:
                facing.append((-abs(left + right), left, right - left, color))
        for _, left, along, color in sorted(facing, key=itemgetter(0)):
            yield _panel(eye, left, left + along, 1.0, growth), color
            tall = abs((left.conjugate() * along).imag) * (growth - 1) > MIN_WINDOWED_PIXELS * abs(along)
            if building.walls.windows and windows and tall:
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
