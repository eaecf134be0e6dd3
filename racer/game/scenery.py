"""Decides what stands where. Only barriers and a level's own props are solid; the rest is out of reach."""

from collections import defaultdict
from math import cos, degrees, floor, sin
from random import Random
from typing import NamedTuple

import numpy as np
import shapely

from racer.api import Color
from racer.game.art.brush import lit, mix
from racer.game.art.ground import TILE_M
from racer.game.art.things import PIECE_M
from racer.track.barriers import Barrier
from racer.track.level import Level
from racer.track.level_file import FIXED_PROPS
from racer.track.relief import Mound, waves
from racer.track.road import Road
from racer.track.surfaces import rgb

CROWD_RADIUS_M = 40.0
"""People gather outside corners tighter than this, where the barrier is tyres."""
LONGEST_JUMP_M = 25.0
"""A longer ramp is a slope, and is not marked as a jump."""
MARKED_SLOTS = 12
VARIANTS = 3
_CLOTHES = ((226, 62, 52), (250, 204, 60), (52, 120, 220), (244, 244, 240), (255, 132, 40), (44, 48, 60))
_RED, _WHITE = (214, 58, 48), (236, 236, 228)
_YELLOW = (250, 214, 84)
_CLEARING_M = 8
_MOST_CELLS_KEPT = 3000


class Thing(NamedTuple):
    """One piece of scenery. Things alike in all but `x` and `y` share a picture."""

    x: float
    y: float
    kind: str
    radius: float
    color: Color
    degrees: int = 0
    variant: int = 0
    text: str = ""


class Scenery:
    """Things by the tile that their middle is on. What grows wild is made up tile by tile."""

    def __init__(self, level: Level) -> None:
        self._level = level
        self._placed: defaultdict[tuple[int, int], list[Thing]] = defaultdict(list)
        self._grown: dict[tuple[int, int], list[Thing]] = {}
        self._clearings: set[tuple[int, int]] = set()
        self._random = Random(level.id)
        self._near = level.arena.buffer(1.2, quad_segs=2)
        self._under_trees = level.arena.buffer(3.4, quad_segs=2)
        shapely.prepare([self._near, self._under_trees])
        self._corners: list[shapely.Point] = []
        if level.route:
            self._mark_road(level.route.road)
            self._gather_crowds(level.route.road)
        for mound in level.mounds:
            if mound.patch.shape == "ramp" and mound.patch.length_m < LONGEST_JUMP_M:
                self._mark_jump(mound)
        corners = shapely.STRtree(self._corners)
        for barrier in level.barriers:
            self._build(barrier, corners)
        landscape = level.landscape
        for prop in level.file.props:
            x, y = prop.at
            if prop.kind == "sign":
                self._put(Thing(x, y, "sign", prop.radius_m, _WHITE, text=prop.text))
            elif prop.kind in FIXED_PROPS:
                color = rgb(landscape.rock_color if prop.kind == "rock" else landscape.tree_colors[1])
                self._put(Thing(x, y, prop.kind, round(1.15 * prop.radius_m, 1), color))

    def on(self, column: int, row: int) -> list[Thing]:
        """Everything on a tile."""
        if (column, row) not in self._grown:
            if len(self._grown) > _MOST_CELLS_KEPT:
                self._grown.clear()
            self._grown[column, row] = self._placed.get((column, row), []) + self._grow(column, row)
        return self._grown[column, row]

    def _put(self, thing: Thing) -> None:
        self._placed[floor(thing.x / TILE_M), floor(thing.y / TILE_M)].append(thing)

    def _build(self, barrier: Barrier, corners: shapely.STRtree) -> None:
        distance = np.append(0, np.cumsum(np.hypot(*np.diff(barrier.points, axis=0).T)))
        cuts = np.linspace(0, distance[-1], max(2, int(np.ceil(distance[-1] / PIECE_M)) + 1))
        x, y = (np.interp(cuts, distance, column) for column in barrier.points.T)
        angles = np.rint(np.degrees(np.arctan2(np.diff(y), np.diff(x))) / 2).astype(int) * 2
        x, y = (x[1:] + x[:-1]) / 2, (y[1:] + y[:-1]) / 2
        padded = set(corners.query(np.asarray(shapely.points(x, y)), "dwithin", 5.0)[0].tolist())
        for index, (px, py, angle) in enumerate(zip(x.tolist(), y.tolist(), angles.tolist(), strict=True)):
            kind = "tyres" if index in padded else barrier.kind
            color = _RED if index % 2 and kind in ("tyres", "wall") else _WHITE
            self._put(Thing(px, py, kind, PIECE_M * 0.65, color, angle, index % 2))

    def _mark_road(self, road: Road) -> None:
        for s in {0.0, 0.0 if road.closed else road.length}:
            index = road.index_at(s)
            count = round((road.lefts[index] + road.rights[index]) / 1.2)
            middle = (road.lefts[index] - road.rights[index]) / 2
            for tile in range(count):
                x, y, heading = road.pose(s, middle + 1.2 * (tile - (count - 1) / 2))
                self._put(Thing(x, y, "chequer", 1.02, _WHITE, round(degrees(heading))))
        for slot in range(MARKED_SLOTS):
            x, y, heading = self._level.grid_pose(slot, MARKED_SLOTS)
            x, y = x + 1.6 * cos(heading), y + 1.6 * sin(heading)
            self._put(Thing(x, y, "slot", 1.6, _WHITE, round(degrees(heading))))

    def _mark_jump(self, mound: Mound) -> None:
        """Chevrons up the ramp, and a striped lip."""
        c, s, lip = cos(mound.heading), sin(mound.heading), mound.patch.length_m / 2
        count, angle = round(min(mound.width, 40) / PIECE_M), round(degrees(mound.heading))
        marks = [("lip", lip - 0.4, PIECE_M * (i - (count - 1) / 2), 1.2) for i in range(count)]
        marks += [
            ("chevron", lip * along, across, 1.5) for along in (-0.5, 0.0, 0.5) for across in (-3.2, 3.2)
        ]
        for kind, along, across, radius in marks:
            x, y = mound.x + along * c - across * s, mound.y + along * s + across * c
            self._put(Thing(x, y, kind, radius, _YELLOW, angle))

    def _gather_crowds(self, road: Road) -> None:
        route, random = self._level.file.route, self._random
        verge = route.verge_m if route else 0.0
        for index in range(road.count):
            bend, s = float(road.curvature[index]), float(road.s[index])
            at_line = min(abs(s), abs(s - road.length)) < 26
            sides = (-1, 1) if at_line else (-1 if bend > 0 else 1,) if abs(bend) * CROWD_RADIUS_M > 1 else ()
            for side in sides:
                fence = (road.lefts if side > 0 else road.rights)[index] + verge
                if not at_line:
                    self._corners.append(shapely.Point(road.pose(s, side * fence)[:2]))
                for _ in range(random.choice((0, 2, 3, 4))):
                    place = road.pose(
                        s + random.uniform(-1.3, 1.3), side * (fence + 2 + random.expovariate(0.9))
                    )
                    self._spectate(place, "person", 0.42, -90 * side + random.uniform(-30, 30))
                if index % 4 == 0 and random.random() < (0.8 if at_line else 0.35):
                    kind = random.choice(("tent", "van"))
                    place = road.pose(s, side * (fence + random.uniform(8.5, 10)))
                    self._spectate(place, kind, 2.5, random.uniform(-20, 20) + 90 * (kind == "van"))

    def _spectate(self, place: tuple[float, float, float], kind: str, radius: float, turn: float) -> None:
        x, y, heading = place
        if not shapely.contains_xy(self._near if radius < 1 else self._under_trees, x, y):
            angle = 15 * round((degrees(heading) + turn) / 15) % 360
            random = self._random
            self._put(Thing(x, y, kind, radius, random.choice(_CLOTHES), angle, random.randrange(VARIANTS)))
            for dx, dy in ((-3, -3), (-3, 3), (3, -3), (3, 3)):
                self._clearings.add((floor((x + dx) / _CLEARING_M), floor((y + dy) / _CLEARING_M)))

    def _grow(self, column: int, row: int) -> list[Thing]:
        level, landscape, random = self._level, self._level.landscape, Random(f"{column} {row}")
        places = [
            ((column + (i + random.random()) / 4) * TILE_M, (row + (j + random.random()) / 4) * TILE_M)
            for i in range(4)
            for j in range(4)
        ]
        xs, ys = np.array(places).T
        wooded = (waves(xs, ys, 0.55, 4.0) + 1.6 * (landscape.woods - 0.5)).tolist()
        needles = (waves(xs, ys, 0.8, 5.0) + 2 * (landscape.conifers - 0.5)).tolist()
        near = np.asarray(shapely.contains_xy(self._near, xs, ys))
        too_near = np.asarray(shapely.contains_xy(self._under_trees, xs, ys))
        greens = [rgb(color) for color in landscape.tree_colors]
        grass = mix(rgb(landscape.ground_colors[0]), rgb(landscape.ground_colors[1]), 0.3)
        things = []
        for index, (x, y) in enumerate(places):
            luck, variant = random.random(), random.randrange(VARIANTS)
            clear = too_near[index] or (floor(x / _CLEARING_M), floor(y / _CLEARING_M)) in self._clearings
            if not clear and luck < 0.025 + min(0.8, max(0.0, 3.5 * wooded[index])):
                conifer = needles[index] + random.uniform(-0.4, 0.4) > 0
                color = random.choice(greens[:3] if conifer or random.random() < 0.3 else greens[2:])
                kind = "conifer" if conifer else "tree"
                things.append(Thing(x, y, kind, random.choice((2.0, 2.6, 3.2)), color, 0, variant))
            elif not near[index] and luck > 0.93 and not clear:
                for extra in range(random.randrange(1, 4)):
                    radius = random.choice((0.9, 1.5)) if extra == 0 else 0.5
                    dx, dy = (random.uniform(-1.6, 1.6) * (extra > 0) for _ in range(2))
                    things.append(
                        Thing(x + dx, y + dy, "rock", radius, rgb(landscape.rock_color), 0, variant)
                    )
            elif not near[index] and luck > 0.82 and wooded[index] > -0.25:
                things.append(Thing(x, y, "bush", random.choice((0.8, 1.1)), greens[2], 0, variant))
            elif 0.3 < luck < 0.75 and self._is_wild(x, y) and level.ground.wild.id == landscape.ground:
                kind, color = "tuft", lit(grass, -0.16)
                if luck > 0.64 and landscape.flower_colors:
                    kind, color = "flowers", rgb(random.choice(landscape.flower_colors))
                things.append(Thing(x, y, kind, 1.0, color, 0, variant))
        return things

    def _is_wild(self, x: float, y: float) -> bool:
        ground = self._level.ground
        return all(ground.at(x + dx, y + dy)[3] is ground.wild for dx in (-1.6, 1.6) for dy in (-1.6, 1.6))
