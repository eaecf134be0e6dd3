"""Procedural plants, rocks and ground details, generated when a tile is first seen."""

from collections.abc import Iterator
from math import floor
from random import Random

import numpy as np
import shapely

from racer.game.art.brush import WHITE, lit, mix
from racer.game.art.terrain.ground import TILE_M
from racer.game.art.terrain.land import CLIFF_FACE_M, CLIFFS_M
from racer.game.art.terrain.tile_buffer import chunk_under
from racer.game.scenery.placement import VARIANTS, Placement, SceneryItem
from racer.track.surfaces import rgb
from racer.track.terrain.chunk_baker import CHUNK_M
from racer.track.terrain.heights import waves

_SPOTS = 4
"""Number of cells along each side of a ground tile. Each cell has one random spot for a plant."""
_TREE_ROOM_M = 3.4
_SNOW_DEPTH_M = 5.0
"""Distance inside an area of snow beyond which trees are snow-covered, in metres."""
_REED = (108, 148, 64)
_FROSTED = (44, 96, 88)


class Vegetation:
    """Generates each tile's vegetation. The tile's position is the seed, so the result never varies."""

    def __init__(self, placement: Placement) -> None:
        self._placement = placement
        self._level = placement.level
        landscape = placement.level.landscape
        self._landscape = landscape
        self._under_trees = placement.level.arena.buffer(_TREE_ROOM_M, quad_segs=2)
        shapely.prepare(self._under_trees)
        self._greens = [rgb(color) for color in landscape.tree_colors]
        self._rock = rgb(landscape.rock_color)
        self._tuft = lit(mix(rgb(landscape.ground_colors[0]), rgb(landscape.ground_colors[1]), 0.3), -0.16)
        natural_ground = self._level.ground.default_surface.id == landscape.ground
        self._rough = natural_ground and landscape.pattern in ("meadow", "dunes")

    def on(self, column: int, row: int) -> list[SceneryItem]:
        """Return the vegetation on a tile."""
        level = self._level
        landscape = self._landscape
        random = Random(f"{column} {row}")
        points = []
        for i in range(_SPOTS):
            for j in range(_SPOTS):
                x = (column + (i + random.random()) / _SPOTS) * TILE_M
                y = (row + (j + random.random()) / _SPOTS) * TILE_M
                points.append((x, y))
        xs, ys = np.array(points).T
        wooded = (waves(xs, ys, 0.55, 4.0) + 1.6 * (landscape.woods - 0.5)).tolist()
        needles = (waves(xs, ys, 0.8, 5.0) + 2 * (landscape.conifers - 0.5)).tolist()
        fenced = np.asarray(shapely.contains_xy(self._placement.fenced, xs, ys))
        too_near = np.asarray(shapely.contains_xy(self._under_trees, xs, ys))
        areas = level.decor.areas(xs, ys)
        steep = np.zeros(len(points), bool)
        if level.decor.crags:
            grids = level.ground.chunk(*chunk_under(column, row))
            rows, columns = (np.rint(at % CHUNK_M).astype(int) + 1 for at in (ys, xs))
            depth = level.decor.crag_depth(xs, ys, grids.edge[rows, columns], areas)
            for foot in CLIFFS_M:
                steep |= (depth > foot - 0.8) & (depth < foot + CLIFF_FACE_M + 0.6)
        items: list[SceneryItem] = []
        for index, (x, y) in enumerate(points):
            # The topmost area at or near the spot decides what grows there.
            cover = ""
            inside = 0.0
            for area, depths in reversed(areas):
                if depths[index] > -1.5:
                    cover = area.kind
                    inside = depths[index]
                    break
            flora = "snowy" if cover == "snow" and inside > _SNOW_DEPTH_M else landscape.flora
            spot = SceneryItem(x, y, "", 1.0, WHITE, 0, random.randrange(VARIANTS))
            if cover == "paving" or (not cover and landscape.pattern == "slabs"):
                if not too_near[index]:
                    items += self._litter(spot, random)
            elif cover not in ("", "snow"):
                if not fenced[index]:
                    items += self._water_details(spot, cover, inside, random)
            elif flora == "none":
                if landscape.pattern == "stars" and not too_near[index] and random.random() < 0.6:
                    radius = random.choice((1.9, 2.0, 2.1, 2.2, 2.3, 2.4, 2.5))
                    items.append(
                        spot._replace(kind="stars", radius=radius, color=rgb(landscape.accent_color))
                    )
            elif steep[index]:
                continue
            elif too_near[index] or not self._placement.is_clear(x, y, 2.0):
                items += self._undergrowth(spot, flora, random)
            else:
                items += self._trees_and_rocks(spot, flora, wooded[index], needles[index], random)
        return items

    def _litter(self, spot: SceneryItem, random: Random) -> Iterator[SceneryItem]:
        roll = random.random()
        if not self._placement.is_clear(spot.x, spot.y, 1.0):
            return
        if roll < 0.07:
            yield spot._replace(kind="stain", radius=random.choice((1.4, 2.2)))
        elif roll < 0.09:
            yield spot._replace(kind="drain", radius=0.6)
        elif roll < 0.2 and self._landscape.flora == "green":
            yield spot._replace(kind="tuft", color=self._tuft)

    def _water_details(
        self, spot: SceneryItem, cover: str, inside: float, random: Random
    ) -> Iterator[SceneryItem]:
        roll = random.random()
        if cover == "water" and self._landscape.flora in ("green", "dry") and inside < 4.5:
            if inside < 1 and roll < 0.7:
                yield spot._replace(kind="reeds", radius=1.3, color=_REED)
            elif inside > 2 and roll < 0.45:
                yield spot._replace(kind="lilies", radius=1.6, color=(70, 150, 84))
        elif cover in ("water", "harbour") and inside > 2.5 and roll < 0.3:
            yield spot._replace(kind="ripples", radius=1.3)
        elif cover == "ice" and inside > 3 and roll < 0.16:
            yield spot._replace(kind="crack", radius=random.choice((2.0, 2.6, 3.2)))

    def _trees_and_rocks(
        self, spot: SceneryItem, flora: str, wooded: float, needles: float, random: Random
    ) -> Iterator[SceneryItem]:
        roll = random.random()
        greens = self._greens
        density = 0.025 + min(0.8, max(0.0, 3.5 * wooded))
        if flora == "dry" and roll < 0.16 + 0.3 * density:
            kind, radius, color = random.choice(
                (
                    ("cactus", 2.6, greens[0]),
                    ("cactus", 3.4, greens[1]),
                    ("agave", 1.2, greens[-1]),
                    ("bush", 0.9, greens[2]),
                )
            )
            yield spot._replace(kind=kind, radius=radius, color=color)
        elif flora != "dry" and roll < density:
            conifer = flora == "snowy" or needles + random.uniform(-0.4, 0.4) > 0
            color = random.choice(greens[:3] if conifer or random.random() < 0.3 else greens[2:])
            if flora == "snowy":
                kind = "laden"
            elif conifer:
                kind = "conifer"
            else:
                kind = "tree"
            yield spot._replace(kind=kind, radius=random.choice((2.0, 2.6, 3.2)), color=color)
        elif roll > 0.93 and self._rough:
            kind = "capped_rock" if flora == "snowy" else "rock"
            yield spot._replace(kind=kind, radius=random.choice((0.9, 1.5)), color=self._rock)
            for _ in range(random.randrange(3)):
                x, y = spot.x + random.uniform(-1.6, 1.6), spot.y + random.uniform(-1.6, 1.6)
                yield spot._replace(x=x, y=y, kind=kind, radius=0.5, color=self._rock)
        elif roll > 0.82 and wooded > -0.25 and flora == "snowy":
            yield spot._replace(kind="laden", radius=1.1, color=_FROSTED)
        elif roll > 0.82 and wooded > -0.25 and flora == "green":
            felled = needles > 0 and random.random() < 0.3
            if felled:
                yield spot._replace(kind="stump", radius=0.7, color=greens[2])
            else:
                yield spot._replace(kind="bush", radius=random.choice((0.8, 1.1)), color=greens[2])
        else:
            yield from self._undergrowth(spot, flora, random)

    def _undergrowth(self, spot: SceneryItem, flora: str, random: Random) -> Iterator[SceneryItem]:
        """Yield at most one low plant or patch of pebbles, which a car could drive over."""
        roll = random.random()
        flowers = self._landscape.flower_colors
        if not self._rough or flora == "snowy" or roll > 0.5 or not self._is_open_ground(spot.x, spot.y):
            return
        if roll < 0.14 and flowers:
            yield spot._replace(kind="flowers", color=rgb(random.choice(flowers)))
        elif roll < 0.25 and flora == "dry":
            yield spot._replace(kind="pebbles", color=lit(self._rock, 0.15))
        else:
            yield spot._replace(kind="tuft", color=self._tuft)

    def _is_open_ground(self, x: float, y: float) -> bool:
        ground = self._level.ground
        # Check the road's edge too, since a patch on the road may have the same surface as the open ground.
        edge = ground.chunk(floor(x / CHUNK_M), floor(y / CHUNK_M)).edge
        if edge[floor(y) % CHUNK_M + 1, floor(x) % CHUNK_M + 1] < 1:
            return False
        return all(
            ground.at(x + dx, y + dy)[3] is ground.default_surface for dx in (-1.6, 1.6) for dy in (-1.6, 1.6)
        )
