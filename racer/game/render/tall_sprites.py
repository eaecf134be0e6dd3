"""The images and outlines of tall scenery, and the shadows that tall scenery casts on the tiles."""

from functools import lru_cache
from math import ceil
from random import Random

import pygame
import shapely

from racer.api import Color, Point
from racer.game.art.brush import SUN, Brush, lit, shadow_of
from racer.game.art.props.tall import TREES, WALLS, Walls
from racer.game.scenery import SceneryItem

EAVES_M = 0.25
_SLICE_MARGIN = 1.04
"""Width of the image of a tree's horizontal slice, as a multiple of the slice's own width."""
_SHADOW_PIXELS_PER_M = 6


def walls_of(item: SceneryItem) -> Walls | None:
    """Return the walls of a scenery item, or None if the item has no walls."""
    return WALLS.get(item.kind.partition(" ")[0])


def is_tall(item: SceneryItem) -> bool:
    """Return whether a scenery item is a tree or has walls.

    Such items are drawn in perspective in every frame, instead of being painted into the ground tiles.
    """
    return item.kind in TREES or walls_of(item) is not None


def sprite_key(item: SceneryItem) -> SceneryItem:
    """Return the cache key for a scenery item's images: a copy of the item with its position zeroed.

    A tree's `variant` is zeroed too, so that there are fewer different tree images to scale.
    """
    return item._replace(x=0, y=0, variant=0 if item.kind in TREES else item.variant)


@lru_cache(maxsize=200)
def tree_slices(tree: SceneryItem, pixels_per_m: int) -> list[pygame.Surface]:
    """Return the images of the horizontal slices that are stacked to draw a tree, lowest first."""
    images = []
    random = Random(f"{tree.radius} {tree.color}")
    for each in TREES[tree.kind]:
        side = 2 * _SLICE_MARGIN * each.radius * tree.radius
        brush = Brush(side, side, pixels_per_m, lit(tree.color, -0.4))
        each.paint(brush, each.radius * tree.radius, tree.color, random)
        images.append(brush.finish())
    return images


def cast_shadow(
    slices: list[tuple[pygame.Surface, float]], pixels_per_m: int
) -> tuple[pygame.Surface, float]:
    """Return the shadow image of a tall object, and the distance to the shadow's centre in metres.

    `slices` describes the object as horizontal cross-sections. Each is an image, paired with the distance in
    metres from the object to that image's shadow.
    """
    shrink = min(1.0, _SHADOW_PIXELS_PER_M / pixels_per_m)
    falls = [fall for _, fall in slices]
    middle = (min(falls) + max(falls)) / 2
    shadow_pixels_per_m = shrink * pixels_per_m
    side = ceil(
        shrink * max(image.width for image, _ in slices) + (max(falls) - min(falls)) * shadow_pixels_per_m
    )
    shape = pygame.Surface((side, side), pygame.SRCALPHA)
    for image, fall in slices:
        small = pygame.transform.smoothscale_by(image, shrink)
        away = (fall - middle) * shadow_pixels_per_m
        shape.blit(small, small.get_rect(center=(side / 2 - SUN[0] * away, side / 2 + SUN[1] * away)))
    return pygame.transform.smoothscale_by(shadow_of(shape, 1, 84), 1 / shrink), middle


def wall_faces(roof: pygame.Surface, pixels_per_m: int) -> list[tuple[Point, Point, Color]]:
    """Return the walls under a roof image, each as (start, end, colour of the roof above the wall).

    The ends are in metres from the roof's centre, and run anticlockwise.
    """
    parts = pygame.mask.from_surface(roof, 200).connected_components(pixels_per_m**2)
    polygons = []
    for part in parts:
        ring = [
            ((x - roof.width / 2) / pixels_per_m, (roof.height / 2 - y) / pixels_per_m)
            for x, y in part.outline(2)
        ]
        if len(ring) > 3:
            polygons.append(shapely.Polygon(ring).buffer(0))
    covered = shapely.union_all(polygons)
    plan = covered.simplify(0.15).buffer(0.3, join_style="mitre").buffer(-0.3 - EAVES_M, join_style="mitre")
    faces = []
    for polygon in filter(None, shapely.get_parts(plan.simplify(0.22))):
        outline = polygon.exterior if polygon.exterior.is_ccw else polygon.exterior.reverse()
        for start, end in zip(outline.coords, outline.coords[1:], strict=False):
            x, y = (0.46 * (a + b) * pixels_per_m for a, b in zip(start, end, strict=True))
            near = pygame.Rect(roof.width / 2 + x - 2, roof.height / 2 - y - 2, 4, 4)
            faces.append((start, end, pygame.transform.average_color(roof, near)[:3]))
    return faces
