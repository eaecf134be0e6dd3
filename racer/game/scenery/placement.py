"""The scenery items placed on a level so far, and the ground that is still free."""

from collections import defaultdict
from math import ceil, cos, floor, radians, sin
from random import Random
from typing import NamedTuple

import shapely

from racer.api import Color, Point
from racer.game.art.props.lit_brush import TEAM_COLORS
from racer.game.art.props.registry import FACINGS, LETTER_HEIGHT, STRUCTURE_PAINTERS, facing
from racer.game.art.stroke_font import GLYPHS, PITCH
from racer.game.art.terrain.ground import TILE_M
from racer.track.level import Level
from racer.track.terrain.chunk_baker import patch_shape
from racer.track.terrain.decor_areas import grown

VARIANTS = 3
CELL_M = 2.0
"""Side of the grid squares that track which ground is occupied by scenery structures, in metres."""
_BARRIER_ROOM_M = 0.9
_MAX_BOARD_WIDTH_M = 1.75
"""Maximum width of a structure that fits between a barrier and a cliff, in metres."""
_UNTURNED = ("balloon", "planet")
_LETTERED = ("advert", "joker_board", "airship")


class SceneryItem(NamedTuple):
    """One piece of scenery. Items that differ only in `x` and `y` share a sprite."""

    x: float
    y: float
    kind: str
    radius: float
    color: Color
    degrees: int = 0
    variant: int = 0
    text: str = ""


def upright(degrees: float) -> float:
    """Return a text angle in degrees, turned by 180 if needed so that the text is not upside down.

    The result is from -90 to 90. For example, 170 becomes -10.
    """
    return (degrees + 90) % 180 - 90


class Placement:
    """Collects a level's scenery items, and tracks the ground that they occupy."""

    def __init__(self, level: Level) -> None:
        self.level = level
        self.random = Random(level.id)
        self.items: defaultdict[tuple[int, int], list[SceneryItem]] = defaultdict(list)
        self.fenced = level.arena.buffer(_BARRIER_ROOM_M, quad_segs=2)
        """The shape of the level's drivable area, enlarged to include the barriers around it."""
        kept_clear = [patch_shape(a) for a in level.file.areas if a.kind in ("water", "harbour", "field")]
        self._keep_clear = grown(shapely.GeometryCollection(kept_clear), 1.0, 2)
        shapely.prepare([self.fenced, self._keep_clear])
        self._claimed: set[tuple[int, int]] = set()
        self._spectator_cells: set[tuple[int, int]] = set()

    def add_item(self, item: SceneryItem) -> None:
        """Add an item, without checking for room."""
        self.items[floor(item.x / TILE_M), floor(item.y / TILE_M)].append(item)

    def write(self, text: str, x: float, y: float, degrees: float, height_m: float, color: Color) -> None:
        """Add items that paint `text` on the ground, the right way up and centred on (x, y)."""
        turn = upright(degrees)
        for index, letter in enumerate(text.upper()):
            along = (index - (len(text) - 1) / 2) * PITCH * height_m
            if letter in GLYPHS:
                at = x + along * cos(radians(turn)), y + along * sin(radians(turn))
                self.add_item(
                    SceneryItem(*at, f"letter {letter}", height_m / LETTER_HEIGHT, color, round(turn))
                )

    def add_structure(
        self, name: str, x: float, y: float, degrees: float, color: Color | None = None, scale: float = 1.0
    ) -> None:
        """Add a structure without checking for room, and reserve the ground under it."""
        painter = STRUCTURE_PAINTERS[name]
        if painter.reach_m:
            # This structure paints its own shadow, which must fall in the same direction as all the others.
            degrees = round(degrees * FACINGS / 360) * 360 / FACINGS
        if name in _UNTURNED:
            turn = 0
        elif name in _LETTERED:
            turn = round(upright(degrees)) % 360
        else:
            turn = round(degrees) % 360
        if color is None:
            color = self.random.choice(painter.colors)
        variant = self.random.randrange(VARIANTS)
        self.add_item(SceneryItem(x, y, facing(name, turn), scale * painter.radius, color, turn, variant))
        self.claim(name, x, y, degrees, scale)

    def claim(self, name: str, x: float, y: float, degrees: float, scale: float = 1.0) -> None:
        """Reserve the ground that a structure covers, so that nothing else is placed there."""
        self._claimed.update(map(_cell, _footprint(name, x, y, degrees, scale)))

    def has_room(self, name: str, x: float, y: float, degrees: float) -> bool:
        """Return whether a structure would stand on free, dry, level ground outside the barriers."""
        points = _footprint(name, x, y, degrees, 1.0)
        if not self._claimed.isdisjoint(map(_cell, points)):
            return False
        xs, ys = zip(*points, strict=True)
        if any(shapely.contains_xy(area, xs, ys).any() for area in (self.fenced, self._keep_clear)):
            return False
        decor = self.level.decor
        return not (
            decor.crags and STRUCTURE_PAINTERS[name].width_m > _MAX_BOARD_WIDTH_M and decor.is_rocky(x, y)
        )

    def try_add_structure(
        self, name: str, x: float, y: float, degrees: float, color: Color | None = None
    ) -> bool:
        """Add a structure if there is room, and return whether it was added."""
        if not self.has_room(name, x, y, degrees):
            return False
        self.add_structure(name, x, y, degrees, color)
        return True

    def add_spectator(self, x: float, y: float, degrees: float) -> None:
        """Add a spectator who faces roughly toward `degrees`, if the spot is free, safe and dry."""
        if _cell((x, y)) in self._claimed:
            return
        if any(shapely.contains_xy(area, x, y) for area in (self.fenced, self._keep_clear)):
            return
        random = self.random
        turn = 30 * round(degrees / 30 + random.uniform(-1, 1)) % 360
        self.add_item(
            SceneryItem(x, y, "person", 0.46, random.choice(TEAM_COLORS), turn, random.randrange(VARIANTS))
        )
        self._spectator_cells.add(_cell((x, y)))

    def is_clear(self, x: float, y: float, radius: float) -> bool:
        """Return whether there is no structure or spectator within about `radius` metres of (x, y)."""
        cells = [_cell((x + i * radius, y + j * radius)) for i in (-1, 0, 1) for j in (-1, 0, 1)]
        return self._claimed.isdisjoint(cells) and self._spectator_cells.isdisjoint(cells)


def _cell(point: Point) -> tuple[int, int]:
    return floor(point[0] / CELL_M), floor(point[1] / CELL_M)


def _footprint(name: str, x: float, y: float, degrees: float, scale: float) -> list[Point]:
    """Return a grid of world positions that covers the ground under the structure `name`.

    The points are close enough together to fall in nearly every `CELL_M` square that the structure covers.
    """

    def spread(size: float) -> list[float]:
        steps = ceil(size / (0.8 * CELL_M))
        return [size * (step / steps - 0.5) for step in range(steps + 1)]

    painter = STRUCTURE_PAINTERS[name]
    c, s = cos(radians(degrees)), sin(radians(degrees))
    across = spread(scale * painter.width_m)
    return [(x + u * c - v * s, y + u * s + v * c) for u in spread(scale * painter.length_m) for v in across]
