"""Small pictures of props, for the map and for the prop tool's tray."""

import pygame

from racer.game.art.props.lit_brush import PAPER
from racer.game.art.props.registry import STRUCTURE_PAINTERS, facing
from racer.game.render.tile_baker import sprite_of
from racer.game.scenery import SceneryItem
from racer.track.landscapes import STRUCTURES, Landscape
from racer.track.level_schema import LOOSE_PROPS, Prop
from racer.track.surfaces import rgb

_ORANGE = (255, 120, 30)


def scenery_item_of(prop: Prop, landscape: Landscape) -> SceneryItem:
    """Return the scenery item that represents a prop, at the origin and unrotated."""
    kind = prop.kind
    color = rgb(prop.color) if prop.color else None
    if kind in STRUCTURES:
        painter = STRUCTURE_PAINTERS[kind]
        return SceneryItem(0, 0, facing(kind, 0), prop.scale * painter.radius, color or painter.colors[0])
    if kind in LOOSE_PROPS:
        return SceneryItem(0, 0, kind, 1.3 * LOOSE_PROPS[kind][1], _ORANGE)
    if kind in ("sign", "words"):
        return SceneryItem(0, 0, "sign", prop.radius_m, color or PAPER, text=prop.text or kind.upper())
    if kind == "crowd":
        return SceneryItem(0, 0, "person", 0.8, _ORANGE)
    natural = rgb(landscape.rock_color if kind == "rock" else landscape.tree_colors[1])
    return SceneryItem(0, 0, kind, round(1.15 * prop.radius_m, 1), color or natural)


def icon_of(kind: str, landscape: Landscape, pixels: float) -> pygame.Surface:
    """Return the icon for a kind of prop, about `pixels` across."""
    item = scenery_item_of(Prop(kind=kind, at=[0.0, 0.0]), landscape)
    image = sprite_of(item, max(2, min(40, round(pixels / item.radius))), False)
    image = image.subsurface(image.get_bounding_rect(40))
    return pygame.transform.smoothscale_by(image, pixels / max(1, *image.size))
