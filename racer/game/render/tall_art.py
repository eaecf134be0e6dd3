"""The finished images of tall scenery, which a worker process can paint ahead of time."""

from math import dist
from typing import NamedTuple

import pygame

from racer.api import Color
from racer.game.art.brush import SUN, lit
from racer.game.art.props.tall import LAMPS, TREES, Lamp
from racer.game.render.tall_sprites import is_tall, tree_slices, wall_faces, walls_of
from racer.game.render.tile_baker import Key, sprite_of
from racer.game.scenery import Scenery, SceneryItem

Face = tuple[complex, complex, Color]
"""A wall of a building, as (start, end, colour).

Each end is a complex number: metres east (real) and south (imaginary) of the building's centre.
"""


class TallArt(NamedTuple):
    """All that is needed to draw one tree, building or gantry's board."""

    images: list[pygame.Surface]
    """A tree's horizontal slices, lowest first, or else the one image of a roof or a board."""
    faces: list[Face]


def lamp_of(item: SceneryItem) -> Lamp | None:
    """Return the light that a scenery item gives, or None if it gives none."""
    return LAMPS.get(item.kind.partition(" ")[0])


def tall_items(scenery: Scenery, key: Key) -> list[SceneryItem]:
    """Return the trees, buildings and lamps on a tile."""
    return [item for item in scenery.on(*key) if is_tall(item) or lamp_of(item)]


def paint_tall(key: SceneryItem, pixels_per_m: int, haze: Color) -> TallArt:
    """Paint the item whose `sprite_key` is `key`. Empty margins are cropped, to save drawing them."""
    if key.kind in TREES:
        return TallArt([_tree_slice(whole, haze) for whole in tree_slices(key, pixels_per_m)], [])
    whole = sprite_of(key, pixels_per_m, False)
    x, y = _margins(whole)
    roof = whole.subsurface(whole.get_rect().inflate(-2 * max(0, x - 2), -2 * max(0, y - 2))).copy()
    walls = walls_of(key)
    faces = []
    if walls and not walls.floats:
        for start, end, roof_color in wall_faces(roof, pixels_per_m):
            sunny = ((end[1] - start[1]) * SUN[0] + (start[0] - end[0]) * SUN[1]) / dist(start, end)
            if walls.color:
                color = lit(walls.color, 0.17 * sunny - 0.17)
            else:
                color = lit(roof_color, 0.17 * sunny - 0.3)
            faces.append((complex(*start).conjugate(), complex(*end).conjugate(), color))
    return TallArt([roof], faces)


def _tree_slice(whole: pygame.Surface, haze: Color) -> pygame.Surface:
    cut = 2 * min(_margins(whole))
    image = whole.subsurface(whole.get_rect().inflate(-cut, -cut)).copy()
    image.fill(haze, special_flags=pygame.BLEND_RGB_ADD)
    return image


def _margins(image: pygame.Surface) -> tuple[int, int]:
    """Return the width and height of an image's transparent border, in pixels.

    Each is the smaller of two opposite borders, so cropping by it keeps the image centred.
    """
    used = image.get_bounding_rect()
    return min(used.left, image.width - used.right), min(used.top, image.height - used.bottom)
