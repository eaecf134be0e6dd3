"""What has been put on a level so far, and where there is still room."""

from collections import defaultdict
from math import ceil, cos, floor, radians, sin
from random import Random
from typing import NamedTuple

import shapely

from racer.api import Color, Point
from racer.game.art.props.lit_brush import TEAM_COLORS
from racer.game.art.props.registry import DESIGNS, FACINGS, LETTER_HEIGHT, facing
from racer.game.art.stroke_font import GLYPHS, PITCH
from racer.game.art.terrain.ground import TILE_M
from racer.track.level import Level
from racer.track.terrain.chunk_baker import patch_shape
from racer.track.terrain.decor_areas import grown

VARIANTS = 3
PLOT_M = 2.0
"""Ground is claimed in squares of this side."""
_BARRIER_ROOM_M = 0.9
_BOARD_M = 1.75
"""Anything narrower than this fits between a barrier and a cliff."""
_UNTURNED = ("balloon", "planet")
_LETTERED = ("advert", "joker_board", "airship")


class SceneryItem(NamedTuple):
    """One piece of scenery. Things alike in all but `x` and `y` share a picture."""

    x: float
    y: float
    kind: str
    radius: float
    color: Color
    degrees: int = 0
    variant: int = 0
    text: str = ""


def upright(degrees: float) -> float:
    """The same line, in the direction that reads from left to right."""
    return (degrees + 90) % 180 - 90


class Placement:
    """A level while it is being dressed."""

    def __init__(self, level: Level) -> None:
        self.level, self.random = level, Random(level.id)
        self.things: defaultdict[tuple[int, int], list[SceneryItem]] = defaultdict(list)
        self.fenced = level.arena.buffer(_BARRIER_ROOM_M, quad_segs=2)
        """The arena and its barriers."""
        kept_clear = [patch_shape(a) for a in level.file.areas if a.kind in ("water", "harbour", "field")]
        self._unfit = grown(shapely.GeometryCollection(kept_clear), 1.0, 2)
        shapely.prepare([self.fenced, self._unfit])
        self._claimed: set[tuple[int, int]] = set()
        self._trodden: set[tuple[int, int]] = set()

    def put(self, thing: SceneryItem) -> None:
        """Add a thing, whatever is there."""
        self.things[floor(thing.x / TILE_M), floor(thing.y / TILE_M)].append(thing)

    def write(self, text: str, x: float, y: float, degrees: float, height_m: float, color: Color) -> None:
        """Paint words on the ground, the right way up."""
        turn = upright(degrees)
        for index, letter in enumerate(text.upper()):
            along = (index - (len(text) - 1) / 2) * PITCH * height_m
            if letter in GLYPHS:
                at = x + along * cos(radians(turn)), y + along * sin(radians(turn))
                self.put(SceneryItem(*at, f"letter {letter}", height_m / LETTER_HEIGHT, color, round(turn)))

    def build(
        self, name: str, x: float, y: float, degrees: float, color: Color | None = None, scale: float = 1.0
    ) -> None:
        """Add a structure, whatever is there, and claim its ground."""
        design = DESIGNS[name]
        if design.reach_m:
            # It paints its own shadow, which must fall the same way as all the others.
            degrees = round(degrees * FACINGS / 360) * 360 / FACINGS
        turn = round(upright(degrees) if name in _LETTERED else degrees) % 360
        turn *= name not in _UNTURNED
        color = color or self.random.choice(design.colors)
        self.put(
            SceneryItem(
                x, y, facing(name, turn), scale * design.radius, color, turn, self.random.randrange(VARIANTS)
            )
        )
        self._claimed.update(map(_plot, _cover(name, x, y, degrees, scale)))

    def has_room(self, name: str, x: float, y: float, degrees: float) -> bool:
        """Whether a structure would stand on free, dry, level ground outside the barriers."""
        places = _cover(name, x, y, degrees, 1.0)
        if not self._claimed.isdisjoint(map(_plot, places)):
            return False
        xs, ys = zip(*places, strict=True)
        if any(shapely.contains_xy(area, xs, ys).any() for area in (self.fenced, self._unfit)):
            return False
        country = self.level.country
        return not (country.crags and DESIGNS[name].width_m > _BOARD_M and country.is_rocky(x, y))

    def offer(self, name: str, x: float, y: float, degrees: float, color: Color | None = None) -> bool:
        """Build a structure if there is room for it."""
        if room := self.has_room(name, x, y, degrees):
            self.build(name, x, y, degrees, color)
        return room

    def spectate(self, x: float, y: float, degrees: float) -> None:
        """Add a person who looks toward `degrees`, if it is safe and dry there."""
        if _plot((x, y)) in self._claimed or any(
            shapely.contains_xy(a, x, y) for a in (self.fenced, self._unfit)
        ):
            return
        random = self.random
        turn = 30 * round(degrees / 30 + random.uniform(-1, 1)) % 360
        self.put(
            SceneryItem(x, y, "person", 0.46, random.choice(TEAM_COLORS), turn, random.randrange(VARIANTS))
        )
        self._trodden.add(_plot((x, y)))

    def is_clear(self, x: float, y: float, radius: float) -> bool:
        """Whether nothing has been built and nobody stands within about `radius`."""
        plots = [_plot((x + i * radius, y + j * radius)) for i in (-1, 0, 1) for j in (-1, 0, 1)]
        return self._claimed.isdisjoint(plots) and self._trodden.isdisjoint(plots)


def _plot(place: Point) -> tuple[int, int]:
    return floor(place[0] / PLOT_M), floor(place[1] / PLOT_M)


def _cover(name: str, x: float, y: float, degrees: float, scale: float) -> list[Point]:
    """Places all over a structure, close enough together to touch nearly every plot under it."""

    def spread(size: float) -> list[float]:
        steps = ceil(size / (0.8 * PLOT_M))
        return [size * (step / steps - 0.5) for step in range(steps + 1)]

    design, c, s = DESIGNS[name], cos(radians(degrees)), sin(radians(degrees))
    across = spread(scale * design.width_m)
    return [(x + u * c - v * s, y + u * s + v * c) for u in spread(scale * design.length_m) for v in across]
