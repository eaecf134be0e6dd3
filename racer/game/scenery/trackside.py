"""Trackside scenery: barriers, warning boards, the start area, grandstands and crowds."""

from math import degrees

import numpy as np
import shapely

from racer.api import Color
from racer.game.art.brush import mix
from racer.game.art.props.lit_brush import PAPER
from racer.game.art.props.registry import PIECE_M, STRUCTURE_PAINTERS
from racer.game.scenery.placement import Placement, SceneryItem
from racer.track.barriers import Barrier
from racer.track.road import Road
from racer.track.surfaces import rgb

CROWD_RADIUS_M = 42.0
"""Maximum radius of a corner that has a crowd and a tyre barrier on its outside, in metres."""
WARNING_RADIUS_M = 34.0
"""Maximum radius of a corner that has arrow boards, in metres."""
ROADSIDE_GAP_M = {"road": 64.0, "circuit": 22.0, "skyway": 70.0}
"""Mean distance between roadside structures, in metres, for each value of a landscape's `venue`."""
_LINE_CROWD_M = 44.0
"""Distance that the crowd extends each way from a start or finish line, in metres."""
_VARIED_BARRIERS = ("logs", "stones", "bank")
"""The kinds of barrier whose segments alternate between two different images."""
_NEON = (255, 84, 190)


class Trackside:
    """Places the scenery that lines a level's roads.

    The methods take a position as a distance `s` along a road, a `side` (1 is left, -1 is right), and a
    distance beyond the barrier. Distances are in metres.
    """

    def __init__(self, placement: Placement) -> None:
        self._placement = placement
        self._level = placement.level
        self._random = placement.random
        self._accent = rgb(placement.level.landscape.accent_color)
        self._stone = mix(rgb(placement.level.landscape.rock_color), PAPER, 0.4)
        self._verge_m = placement.level.file.route.verge_m if placement.level.file.route else 0.0
        self._corners: list[tuple[float, float]] = []

    def populate(self) -> None:
        """Add all the trackside scenery."""
        level = self._level
        venue = self._level.landscape.venue
        # Scenery is laid out along the forward roads, so that it is in the same places in both directions.
        route = level.forward.route
        if route:
            main = route.road
            roads = route.roads
            lines = [0.0] if main.closed else [0.0, main.length]
            for road in roads:
                self._add_warning_boards(road)
            if level.landscape.spectators:
                for s in lines:
                    self._add_start_area(main, s)
            for road in roads:
                if venue == "circuit" and level.landscape.spectators:
                    self._line_circuit(road)
                if venue == "skyway":
                    self._line_skyway(road)
                self._scatter_structures(road)
                if venue != "skyway" and level.landscape.spectators:
                    self._add_crowds(road, lines if road is main else [])
        corners = shapely.STRtree([shapely.Point(corner) for corner in self._corners])
        for barrier in level.barriers:
            self._add_barrier(barrier, corners)

    def _beside(self, road: Road, s: float, side: int, beyond: float) -> tuple[float, float, float]:
        """Return (x, y, degrees) for a structure that stands beside a road and faces it.

        The spot is `s` metres along the road and `beyond` metres outside its verge. `side` is 1 for left or
        -1 for right.
        """
        widths = road.lefts if side > 0 else road.rights
        half = widths[road.index_at(s)]
        x, y, heading = road.pose(s, side * (half + self._verge_m + beyond))
        return x, y, degrees(heading) + (180 if side > 0 else 0)

    def _try_add(
        self, name: str, road: Road, s: float, side: int, gap: float, color: Color | None = None
    ) -> bool:
        """Add a structure `gap` metres behind the barrier if there is room. Return whether it was added."""
        x, y, turn = self._beside(road, s, side, gap + STRUCTURE_PAINTERS[name].width_m / 2)
        return self._placement.try_add_structure(name, x, y, turn, color)

    def _add_warning_boards(self, road: Road) -> None:
        for index in np.flatnonzero(np.abs(road.curvature[::4]) * WARNING_RADIUS_M > 1) * 4:
            side = -1 if road.curvature[index] > 0 else 1
            x, y, turn = self._beside(road, float(road.s[index]), side, 2.6)
            on_left = side > 0
            if on_left != self._level.is_reversed:
                turn += 180
            self._placement.try_add_structure("arrows", x, y, turn, self._accent)

    def _add_start_area(self, road: Road, line: float) -> None:
        venue = self._level.landscape.venue
        for side in (-1, 1):
            self._try_add("lights", road, line, side, 1.8, self._accent)
            for step in range(4):
                for way in (-1, 1):
                    self._try_add("advert", road, line + way * (8.5 + 10 * step), side, 1.9)
            if venue == "circuit":
                continue
            if venue == "skyway":
                self._add_grandstand(road, line + 16, side, gap=4.6, max_bays=4)
            elif side > 0:
                self._add_grandstand(road, line + 16, side, gap=6.0, max_bays=2)
            if venue == "road":
                names = ("truck", "truck", "tent", "van") if side < 0 else ("tent", "van")
                for step in range(-4, 3):
                    self._try_add(self._random.choice(names), road, line + 13.5 * step, side, 9)
                for step in range(-5, 6):
                    self._try_add("flag", road, line + 8 * step, side, 6.6)

    def _line_circuit(self, road: Road) -> None:
        """Line a circuit's road with advertising boards, and put grandstands behind them where they fit."""
        for side in (-1, 1):
            # Every third stretch of 40 m has no boards, and the two sides skip different stretches.
            skipped_stretch = 1 if side > 0 else 2
            for s in np.arange(0, road.length, 10.0).tolist():
                if s // 40 % 3 != skipped_stretch:
                    self._try_add("advert", road, s, side, 1.9)
            for block, start in enumerate(np.arange(-20, road.length - 50, 56.0).tolist()):
                self._try_add("floodlight", road, start - 8, side, 5.5)
                self._try_add("marshal", road, start - 13, side, 2)
                at_line = block == 0 and road.closed
                if not at_line and self._random.random() >= self._level.landscape.stands:
                    continue
                self._add_grandstand(road, start + 20, side, 6.0, 4)

    def _add_grandstand(self, road: Road, s: float, side: int, gap: float, max_bays: int) -> None:
        """Add the longest straight grandstand that fits, built of 2 to `max_bays` identical sections.

        It stands `gap` metres behind the barrier. Nothing is added if two sections do not fit.
        """
        bay = STRUCTURE_PAINTERS["grandstand"]
        placement = self._placement
        x, y, turn = self._beside(road, s, side, gap + bay.width_m / 2)
        step = bay.length_m * np.exp(1j * np.radians(turn))
        for bays in range(max_bays, 1, -1):
            points = [complex(x, y) + step * (index - (bays - 1) / 2) for index in range(bays)]
            if all(placement.has_room("grandstand", at.real, at.imag, turn) for at in points):
                for at in points:
                    placement.add_structure("grandstand", at.real, at.imag, turn, self._accent)
                return

    def _line_skyway(self, road: Road) -> None:
        for step, s in enumerate(np.arange(0, road.length, 24.0).tolist()):
            for side in (-1, 1):
                if (step + 2 * side) % 8 == 0:
                    self._try_add("solar_wing", road, s, side, 1.7)
                else:
                    self._try_add("beacon", road, s, side, 2.6)

    def _scatter_structures(self, road: Road) -> None:
        """Add the landscape's roadside structures at random intervals along a road, on level ground."""
        level = self._level
        random = self._random
        s = road.first_s
        names = level.landscape.roadside
        venue = level.landscape.venue
        while names:
            s += ROADSIDE_GAP_M[venue] * random.uniform(0.4, 1.6)
            if s >= road.s[-1]:
                break
            name = random.choice(names)
            side = random.choice((-1, 1))
            gap = random.uniform(3, 6) if venue == "road" else random.uniform(6, 16)
            x, y, turn = self._beside(road, s, side, gap + STRUCTURE_PAINTERS[name].width_m / 2)
            if name == "cow":
                self._add_herd(x, y)
            else:
                self._placement.try_add_structure(name, x, y, 15 * round(turn / 15))

    def _add_herd(self, x: float, y: float) -> None:
        """Add up to four cows, each a random step from the last, starting from (x, y)."""
        for _ in range(4):
            x += self._random.uniform(-4, 4)
            y += self._random.uniform(-4, 4)
            turn = self._random.uniform(0, 360)
            self._placement.try_add_structure("cow", x, y, 15 * round(turn / 15))

    def _add_crowds(self, road: Road, lines: list[float]) -> None:
        random = self._random
        placement = self._placement
        for index, (bend, s) in enumerate(zip(road.curvature.tolist(), road.s.tolist(), strict=True)):
            at_line = any(abs(road.gap(line, s)) < _LINE_CROWD_M for line in lines)
            if at_line:
                sides = [-1, 1]
            elif abs(bend) * CROWD_RADIUS_M > 1:
                outside = -1 if bend > 0 else 1
                sides = [outside]
            else:
                continue
            for side in sides:
                if not at_line:
                    self._corners.append(self._beside(road, s, side, 0)[:2])
                    if index % 4 == 0 and random.random() < 0.4:
                        x, y, turn = self._beside(road, s, side, random.uniform(9.5, 11))
                        name = random.choice(("tent", "van", "car", "flag", "marshal"))
                        parked = 15 * round(turn / 15 + random.uniform(-1, 1)) + 90
                        placement.try_add_structure(name, x, y, parked)
                for _ in range(random.choice((1, 3, 4, 6))):
                    beyond = 3.6 + random.expovariate(0.8)
                    x, y, turn = self._beside(road, s + random.uniform(-1.3, 1.3), side, beyond)
                    placement.add_spectator(x, y, turn + 90)

    def _barrier_color(self, kind: str, index: int, in_corner: bool) -> Color:
        """Return the colour of segment number `index` of a barrier of the given `kind`."""
        if kind == "tyres":
            return self._accent if index % 2 else PAPER
        if kind == "wall":
            return self._accent if index // 2 % 2 else PAPER
        if kind == "bank":
            marker_spacing = 2 if in_corner else 5
            return self._accent if index % marker_spacing == 0 else PAPER
        if kind == "glow":
            return _NEON if index // 6 % 2 else self._accent
        if kind == "stones":
            return self._stone
        return PAPER

    def _add_barrier(self, barrier: Barrier, corners: shapely.STRtree) -> None:
        distance = np.append(0, np.cumsum(np.hypot(*np.diff(barrier.points, axis=0).T)))
        cuts = np.linspace(0, distance[-1], max(2, int(np.ceil(distance[-1] / PIECE_M)) + 1))
        x, y = (np.interp(cuts, distance, column) for column in barrier.points.T)
        angles = np.rint(np.degrees(np.arctan2(np.diff(y), np.diff(x)))).astype(int)
        x, y = (x[1:] + x[:-1]) / 2, (y[1:] + y[:-1]) / 2
        padded = set(corners.query(np.asarray(shapely.points(x, y)), "dwithin", 5.0)[0].tolist())
        for index, (px, py, angle) in enumerate(zip(x.tolist(), y.tolist(), angles.tolist(), strict=True)):
            kind = "tyres" if index in padded and barrier.kind != "bank" else barrier.kind
            color = self._barrier_color(kind, index, in_corner=index in padded)
            variant = index % 2 if kind in _VARIED_BARRIERS else 0
            self._placement.add_item(SceneryItem(px, py, kind, PIECE_M * 0.65, color, angle, variant))
