"""What makes scenery look tall: trees as stacks of slices, walls under roofs, and lamps."""

from collections.abc import Callable
from functools import partial
from math import tau
from random import Random
from typing import NamedTuple

from racer.api import Color
from racer.game.art.brush import SUN, Brush, lit
from racer.game.art.props.lit_brush import CONCRETE, LitBrush, ring
from racer.game.art.props.nature import snowy_bough


class TreeSlice(NamedTuple):
    """One horizontal layer of a tree. `radius` and `height` are multiples of the tree's radius."""

    paint: Callable[[Brush, float, Color, Random], None]
    radius: float
    height: float
    """Height of the slice above the ground, as a multiple of the tree's radius.

    A tree's first slice is at 0. Perspective never shifts it, so it is painted into the ground tiles.
    """
    essential: bool = True
    """Whether the slice is drawn even at low effects quality."""
    shaded: bool = False
    """Whether the slice is in the shade of the treetop, and so is not drawn at dusk or at night."""


class Walls(NamedTuple):
    """The walls that are drawn under a structure's top-down image, to make it look tall.

    If `color` is None, the walls take the colour of the image's edge.
    """

    height_m: float
    color: Color | None = None
    windows: bool = False
    floats: bool = False
    """Whether the structure floats in the air at `height_m`, with no walls at all."""


class Lamp(NamedTuple):
    """The pool of light that a structure makes at dusk and at night, centred `ahead_m` in front of it."""

    color: Color
    radius_m: float
    ahead_m: float = 0.0


def _boughs(light: float, brush: Brush, r: float, color: Color, random: Random) -> None:
    points = 2 * round(6 + 1.8 * r)
    reach = [r * random.uniform(0.9, 1.0) * (0.76 if i % 2 else 1) for i in range(points)]
    outline = ring(reach, 0, 0, random.uniform(0, tau))
    brush.polygon(outline, lit(color, light - 0.3))
    inner = [(0.9 * x + 0.04 * r * SUN[0], 0.9 * y + 0.04 * r * SUN[1]) for x, y in outline]
    LitBrush(brush, random).facets(inner, (0, 0), lit(color, light), 0.24)


def _leaves(light: float, brush: Brush, r: float, color: Color, random: Random) -> None:
    lobes = [
        (x, y, r * random.uniform(0.3, 0.38)) for x, y in ring([0.62 * r] * 8, 0, 0, random.uniform(0, tau))
    ]
    for shade, shrink in ((-0.14, 0.0), (0.0, 0.07 * r)):
        for x, y, size in [(0.0, 0.0, 0.7 * r), *lobes]:
            brush.disc(x + shrink * SUN[0], y + shrink * SUN[1], size - shrink, lit(color, light + shade))


def _trunk(brush: Brush, r: float, color: Color, random: Random) -> None:
    brush.disc(0, 0, r, (74, 52, 40))


# Each row of these two tables is a slice's radius, height and light.
_TIERS = ((0.98, 0.0, -0.14), (0.82, 0.7, -0.06), (0.64, 1.4, 0.01), (0.45, 2.05, 0.08), (0.25, 2.65, 0.16))
_CROWN = ((0.86, 1.15, -0.26), (1.0, 1.55, -0.08), (0.8, 2.0, 0.06), (0.48, 2.35, 0.2))
TREES = {
    "conifer": [
        TreeSlice(partial(_boughs, light), radius, height, essential=tier % 2 == 0)
        for tier, (radius, height, light) in enumerate(_TIERS)
    ],
    "laden": [
        TreeSlice(snowy_bough, radius, height, essential=tier % 2 == 0)
        for tier, (radius, height, _) in enumerate(_TIERS)
    ],
    "tree": [
        *(TreeSlice(_trunk, 0.16, height, essential=False, shaded=True) for height in (0.0, 0.25, 0.5)),
        *(
            TreeSlice(partial(_leaves, light), radius, height, essential=light > -0.2, shaded=light <= -0.2)
            for radius, height, light in _CROWN
        ),
    ],
}

_PLASTER = (238, 226, 200)
_TIMBER = (150, 100, 62)
_STONE = (206, 196, 176)
WALLS = {
    "chalet": Walls(4.2, _PLASTER, windows=True),
    "cabin": Walls(3.4, _TIMBER, windows=True),
    "barn": Walls(4.4, (196, 170, 128)),
    "hut": Walls(2.6, _TIMBER, windows=True),
    "chapel": Walls(6.0, _PLASTER, windows=True),
    "cloister": Walls(5.0, _STONE, windows=True),
    "mill": Walls(4.6, _STONE, windows=True),
    "adobe": Walls(3.4, (226, 176, 128), windows=True),
    "shed": Walls(4.6, (168, 104, 82), windows=True),
    "container": Walls(3.6),
    "holder": Walls(7.0, (100, 146, 140)),
    "tank": Walls(5.0),
    "grandstand": Walls(2.6, CONCRETE),
    "lights": Walls(4.0),
    "truck": Walls(2.6),
    "tent": Walls(2.0),
    "van": Walls(1.8),
    "balloon": Walls(13.0, floats=True),
    "airship": Walls(11.0, floats=True),
}

_WINDOW_LIGHT = Lamp((255, 214, 140), 10.0, 2.0)
_CAMP_LIGHT = Lamp((255, 196, 120), 7.0, 1.5)
GANTRY_LIGHT = Lamp((236, 226, 204), 14.0)
LAMPS = {
    **{name: _WINDOW_LIGHT for name, walls in WALLS.items() if walls.windows},
    **dict.fromkeys(("tent", "van", "truck"), _CAMP_LIGHT),
    "floodlight": Lamp((250, 246, 230), 21.0, 12.0),
    "grandstand": Lamp((190, 184, 180), 10.0),
    "marshal": Lamp((255, 160, 110), 8.0),
    "arrows": Lamp((240, 226, 200), 4.0),
    "beacon": Lamp((255, 140, 230), 8.0),
}
