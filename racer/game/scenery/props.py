"""Placement of the fixed props that a level's file lists. Loose props move, and are drawn elsewhere."""

import shapely

from racer.game.art.props.lit_brush import PAPER
from racer.game.scenery.placement import Placement, SceneryItem
from racer.track.landscapes import STRUCTURES
from racer.track.level_schema import FIXED_PROPS, TEXT_PROPS
from racer.track.surfaces import rgb

_PEOPLE_PER_M2 = 1.6


def place_props(placement: Placement) -> None:
    """Add the level's fixed props. Crowds are added last, so that people stand around the other props."""
    landscape = placement.level.landscape
    random = placement.random
    hidden = "forward" if placement.level.is_reversed else "reverse"
    shown = (
        prop for prop in placement.level.file.props if prop.kind not in TEXT_PROPS or prop.direction != hidden
    )
    for prop in sorted(shown, key=lambda prop: prop.kind == "crowd"):
        x, y = prop.at
        radius = prop.radius_m
        color = rgb(prop.color) if prop.color else None
        if prop.kind == "sign":
            placement.add_item(SceneryItem(x, y, "sign", radius, color or PAPER, text=prop.text))
        elif prop.kind == "words":
            placement.write(prop.text, x, y, prop.heading_deg, 2 * radius, color or PAPER)
        elif prop.kind == "crowd":
            for _ in range(round(_PEOPLE_PER_M2 * radius * radius)):
                dx, dy = random.gauss(0, radius / 2), random.gauss(0, radius / 2)
                placement.add_spectator(x + dx, y + dy, prop.heading_deg + 90)
        elif prop.kind in FIXED_PROPS:
            natural = rgb(landscape.rock_color if prop.kind == "rock" else landscape.tree_colors[1])
            kind = prop.kind
            # A tree that can be hit does not lean, so that it is drawn exactly where it is solid.
            if kind == "tree" and shapely.contains_xy(placement.fenced, x, y):
                kind = "solid_tree"
            placement.add_item(SceneryItem(x, y, kind, round(1.15 * radius, 1), color or natural))
        elif prop.kind in STRUCTURES:
            placement.add_structure(prop.kind, x, y, prop.heading_deg, color, prop.scale)
