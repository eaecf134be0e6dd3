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
"""People gather outside corners tighter than this, where the barrier is tyres."""
WARNING_RADIUS_M = 34.0
"""Corners tighter than this have arrow boards."""
ROADSIDE_GAP_M = {"road": 64.0, "circuit": 22.0, "skyway": 70.0}
"""The mean distance between the landscape's own structures."""
_EVENT_M = 44.0
"""Boards, flags and crowds reach this far each way from a start or finish line."""
_ROUGH = ("logs", "stones", "bank")
"""Barriers whose pieces are not all alike."""
_NEON = (255, 84, 190)


class Trackside:
    """Places the scenery that lines a level's roads.

    A position is a distance along a road, a side (1 is left), and metres beyond the barrier.
    """

    def __init__(self, placement: Placement) -> None:
        self._placement, self._level, self._random = placement, placement.level, placement.random
        self._accent = rgb(placement.level.landscape.accent_color)
        self._verge_m = placement.level.file.route.verge_m if placement.level.file.route else 0.0
        self._corners: list[tuple[float, float]] = []

    def populate(self) -> None:
        """Add all the trackside scenery."""
        level, venue = self._level, self._level.landscape.venue
        # It is laid out along the forward roads, so that it stands in the same places in both directions.
        if route := level.forward.route:
            main, roads = route.road, route.roads
            lines = [0.0] if main.closed else [0.0, main.length]
            for road in roads:
                self._add_warning_boards(road)
            for s in lines if level.landscape.spectators else ():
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
        """x, y, and the degrees that turn a structure's front to the road."""
        half = (road.lefts if side > 0 else road.rights)[road.index_at(s)]
        x, y, heading = road.pose(s, side * (half + self._verge_m + beyond))
        return x, y, degrees(heading) + 180 * (side > 0)

    def _try_add(
        self, name: str, road: Road, s: float, side: int, gap: float, color: Color | None = None
    ) -> bool:
        """Add a structure if there is room. `gap` is from the barrier to its front."""
        return self._placement.try_add_structure(
            name, *self._beside(road, s, side, gap + STRUCTURE_PAINTERS[name].width_m / 2), color
        )

    def _add_warning_boards(self, road: Road) -> None:
        for index in np.flatnonzero(np.abs(road.curvature[::4]) * WARNING_RADIUS_M > 1) * 4:
            side = -1 if road.curvature[index] > 0 else 1
            x, y, turn = self._beside(road, float(road.s[index]), side, 2.6)
            turn += 180 * ((side > 0) != self._level.is_reversed)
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
            if venue == "skyway" or side > 0:
                self._add_grandstand(
                    road, line + 16, side, 4.6 if venue == "skyway" else 6.0, 4 if venue == "skyway" else 2
                )
            if venue == "road":
                for step in range(-4, 3):
                    name = self._random.choice(
                        ("truck", "truck", "tent", "van") if side < 0 else ("tent", "van")
                    )
                    self._try_add(name, road, line + 13.5 * step, side, 9)
                for step in range(-5, 6):
                    self._try_add("flag", road, line + 8 * step, side, 6.6)

    def _line_circuit(self, road: Road) -> None:
        """Add a line of boards, and blocks of grandstands behind it wherever there is room."""
        for side in (-1, 1):
            for s in np.arange(0, road.length, 10.0).tolist():
                if s // 40 % 3 != 2 - (side > 0):
                    self._try_add("advert", road, s, side, 1.9)
            for block, start in enumerate(np.arange(-20, road.length - 50, 56.0).tolist()):
                self._try_add("floodlight", road, start - 8, side, 5.5)
                self._try_add("marshal", road, start - 13, side, 2)
                at_line = block == 0 and road.closed
                if not at_line and self._random.random() >= self._level.landscape.stands:
                    continue
                self._add_grandstand(road, start + 20, side, 6.0, 4)

    def _add_grandstand(self, road: Road, s: float, side: int, gap: float, max_bays: int) -> None:
        """A straight grandstand, as long as there is room for."""
        bay, placement = STRUCTURE_PAINTERS["grandstand"], self._placement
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
        """Scatter the landscape's own structures, on level ground."""
        level, random, s = self._level, self._random, road.first_s
        names, venue = level.landscape.roadside, level.landscape.venue
        while names and (s := s + ROADSIDE_GAP_M[venue] * random.uniform(0.4, 1.6)) < road.s[-1]:
            name, side = random.choice(names), random.choice((-1, 1))
            gap = random.uniform(3, 6) if venue == "road" else random.uniform(6, 16)
            x, y, turn = self._beside(road, s, side, gap + STRUCTURE_PAINTERS[name].width_m / 2)
            for _ in range(4 if name == "cow" else 1):
                if name == "cow":
                    x, y, turn = x + random.uniform(-4, 4), y + random.uniform(-4, 4), random.uniform(0, 360)
                self._placement.try_add_structure(name, x, y, 15 * round(turn / 15))

    def _add_crowds(self, road: Road, lines: list[float]) -> None:
        random, placement = self._random, self._placement
        for index, (bend, s) in enumerate(zip(road.curvature.tolist(), road.s.tolist(), strict=True)):
            at_line = any(abs(road.gap(line, s)) < _EVENT_M for line in lines)
            sides = (-1, 1) if at_line else (-1 if bend > 0 else 1,) if abs(bend) * CROWD_RADIUS_M > 1 else ()
            for side in sides:
                if not at_line:
                    self._corners.append(self._beside(road, s, side, 0)[:2])
                    if index % 4 == 0 and random.random() < 0.4:
                        x, y, turn = self._beside(road, s, side, random.uniform(9.5, 11))
                        name = random.choice(("tent", "van", "car", "flag", "marshal"))
                        placement.try_add_structure(
                            name, x, y, 15 * round(turn / 15 + random.uniform(-1, 1)) + 90
                        )
                for _ in range(random.choice((1, 3, 4, 6))):
                    beyond = 3.6 + random.expovariate(0.8)
                    x, y, turn = self._beside(road, s + random.uniform(-1.3, 1.3), side, beyond)
                    placement.add_spectator(x, y, turn + 90)

    def _add_barrier(self, barrier: Barrier, corners: shapely.STRtree) -> None:
        distance = np.append(0, np.cumsum(np.hypot(*np.diff(barrier.points, axis=0).T)))
        cuts = np.linspace(0, distance[-1], max(2, int(np.ceil(distance[-1] / PIECE_M)) + 1))
        x, y = (np.interp(cuts, distance, column) for column in barrier.points.T)
        angles = np.rint(np.degrees(np.arctan2(np.diff(y), np.diff(x)))).astype(int)
        x, y = (x[1:] + x[:-1]) / 2, (y[1:] + y[:-1]) / 2
        padded = set(corners.query(np.asarray(shapely.points(x, y)), "dwithin", 5.0)[0].tolist())
        rock = mix(rgb(self._level.landscape.rock_color), PAPER, 0.4)
        for index, (px, py, angle) in enumerate(zip(x.tolist(), y.tolist(), angles.tolist(), strict=True)):
            kind = "tyres" if index in padded and barrier.kind != "bank" else barrier.kind
            color = {
                "tyres": self._accent if index % 2 else PAPER,
                "wall": self._accent if index // 2 % 2 else PAPER,
                "bank": self._accent if index % (2 if index in padded else 5) == 0 else PAPER,
                "glow": _NEON if index // 6 % 2 else self._accent,
                "stones": rock,
            }.get(kind, PAPER)
            self._placement.add_item(
                SceneryItem(px, py, kind, PIECE_M * 0.65, color, angle, index % 2 * (kind in _ROUGH))
            )
