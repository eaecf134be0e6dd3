"""Chooses the main circuit and the other layouts of a network of ways, and says what each leaves out."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property
from math import exp

import numpy as np
import shapely

from racer.files.errors import quote
from racer.track.generation import polyline
from racer.track.importing.circuit_search import Drive, circuits, longest_road, turn_cost
from racer.track.importing.road_graph import TOUCHING_M, GraphRoad
from racer.track.importing.source import Way
from racer.track.spline import Floats

MAX_LAYOUTS, MAX_NAMED = 12, 3
MIN_CIRCUIT_M = 150.0
MIN_LOOP_SHARE = 0.4
"""A loop shorter than this share of the longest road is a lay-by or a turning place on a stage."""
GAP_COST_PER_M, WRONG_WAY_COST, ONE_NAME_BONUS = 1 / 200, 0.4, 0.2
"""As shares of a circuit's length: for a gap at a junction, for opposed one-way roads, and for one name."""
BESIDE_M, BESIDE_RATIO = 60.0, 1.4
"""Roads this close together, and this alike in length, are two ways past one place, as a pit lane is."""
MAX_VARIANTS = 300
BENDING_STEP_M, LEAVING_COST = 10.0, 0.01
"""Bending is the sum of squared turns at this spacing. To leave a way in its middle adds this much."""
_SIDE_ROAD_NAME = re.compile(
    r"(?<![a-z])(pit[\W_]?(lane|road|entry|exit|in\b|out\b)|^pits?$|pits?straat|boxen(gasse|ein|aus)"
    r"|(voie|entr.e|sortie) des stands|(corsia|ingresso|uscita) (dei )?box|(calle|entrada|salida) \w+ boxes"
    r"|long[\W_]?lap|penalty|escape|run[\W_]?off|service road|access road)|ピット",
    re.IGNORECASE,
)
_DESCRIBING = ("raceway", "service", "role", "name:en", "description")
_NO_ROADS = {"barrier", "building", "landuse", "natural", "power", "railway", "waterway"}
_ONE_WAY = {"yes": 1, "true": 1, "1": 1, "-1": -1, "reverse": -1}


def is_side_road(way: Way, has_raceways: bool) -> bool:
    """Whether its tags or its name make it a pit lane, a service road or no road at all."""
    tags = way.tags
    if any(_SIDE_ROAD_NAME.search(text) for text in (way.name, *(tags.get(key, "") for key in _DESCRIBING))):
        return True
    # Beside a raceway, a street is part of a circuit only if a relation says so.
    is_other = tags.get("highway", "raceway") != "raceway" or bool(tags.keys() & _NO_ROADS)
    return (
        tags.get("raceway") == "service"
        or tags.get("area") == "yes"
        or (has_raceways and is_other and not way.layouts)
    )


class TrackLayout:
    """A circuit or a stage through a network. It runs the way that its one-way roads, or most ways, do."""

    def __init__(self, drive: Drive, closed: bool, network: "WayNetwork") -> None:
        self._drive, self.closed, self._network = drive, closed, network
        self.roads = sum(road.bit for road in drive)
        self.length = sum(road.length for road in drive)
        self.name = ""
        self.metres: Counter[str | int] = Counter()
        """How much of it lies along each name; 1 and -1 count one-way roads, driven with and against."""
        for road in drive:
            self.metres.update(network.metres(road))
        self._turns = list(zip(drive, (*drive[1:], drive[0]) if closed else drive[1:], strict=False))
        cost = sum(turn_cost(*turn) + GAP_COST_PER_M * _gap_between(*turn) for turn in self._turns)
        cost += WRONG_WAY_COST * (min(self.metres[1], self.metres[-1]) > 0)
        self.names = [name for name, _ in self.metres.most_common() if isinstance(name, str)]
        named = self.metres[self.names[0]] / self.length if self.names else 0.0
        self.merit = self.length * exp(ONE_NAME_BONUS * named - cost)

    @cached_property
    def ways(self) -> Counter[int]:
        """How much of it lies along each way, in metres, which are negative against the way."""
        along: dict[int, float] = {}
        for length, ways in (step for road in self._drive for step in road.steps):
            along.update({way: along.get(way, 0.0) + sign * length for way, sign in ways.items()})
        return Counter({way: round(metres) for way, metres in along.items()})

    @property
    def gaps(self) -> list[float]:
        """The length of each gap that it crosses."""
        steps = (step for road in self._drive for step in road.steps)
        return [step.length for step in steps if not step.ways and step.length > TOUCHING_M]

    @cached_property
    def points(self) -> Floats:
        """Its rows, in the direction of the race."""
        rows = np.vstack([self._drive[0].points[:1], *(road.points[1:] for road in self._drive)])
        forward = self.metres[1] - self.metres[-1] or sum(self.ways.values()) or self.ways[min(self.ways)]
        return (rows if forward >= 0 else rows[::-1])[: len(rows) - self.closed]

    @cached_property
    def bending(self) -> float:
        """How much it turns. A pit lane swerves away and back, so it bends more than the track beside it."""
        even = polyline.evened(self.points[:, :2], True)
        smooth = np.column_stack([polyline.smoothed(column, BENDING_STEP_M / 2, True) for column in even.T])
        bends = float((polyline.turns(smooth, True) ** 2).sum()) * BENDING_STEP_M / polyline.STEP_M
        leaves = sum(self._network.leaves_a_way(*turn) for turn in self._turns)
        return bends + LEAVING_COST * leaves + WRONG_WAY_COST * (min(self.metres[1], self.metres[-1]) > 0)

    def apart_from(self, other: "TrackLayout") -> list[GraphRoad]:
        """Its roads that another layout does not use."""
        return [road for road in self._drive if not road.bit & other.roads]

    def runs_beside(self, other: "TrackLayout") -> bool:
        """Whether the two differ only by roads that run side by side."""
        own, others = self.apart_from(other), other.apart_from(self)
        short, long = sorted(sum(road.length for road in roads) for roads in (own, others))
        if not short or long > BESIDE_RATIO * short + BESIDE_M / 2:
            return False
        one, two = (
            shapely.MultiLineString([road.points[:, :2] for road in roads]) for roads in (own, others)
        )
        return bool(shapely.hausdorff_distance(one, two) < BESIDE_M)


def _gap_between(before: GraphRoad, after: GraphRoad) -> float:
    return sum(step.length for step in (before.steps[-1], after.steps[0]) if not step.ways)


class WayNetwork:
    """Connected roads, and the ways that they were made from."""

    def __init__(self, roads: list[GraphRoad], ways: Sequence[Way], side: Sequence[bool]) -> None:
        self._roads, self._ways, self._side = roads, ways, side
        self.numbers = sorted({way for road in roads for step in road.steps for way in step.ways})
        """Which of the ways are in it."""
        self.metres = cache(self._metres)
        self._ends = Counter(
            (junction, way)
            for road in roads
            for junction, step in ((road.start, road.steps[0]), (road.end, road.steps[-1]))
            for way in step.ways
        )

    def _metres(self, road: GraphRoad) -> dict[str | int, float]:
        metres: dict[str | int, float] = {}
        for length, ways in road.steps:
            keys: set[str | int] = {name for way in ways for name in self._ways[way].names}
            keys |= {
                sign * _ONE_WAY.get(self._ways[way].tags.get("oneway", ""), 0) for way, sign in ways.items()
            }
            metres.update({key: metres.get(key, 0.0) + length for key in sorted(keys - {0}, key=str)})
        return metres

    def leaves_a_way(self, before: GraphRoad, after: GraphRoad) -> bool:
        """Whether a turn goes on to, or off, a way that runs straight through the junction."""
        one, other = before.steps[-1].ways.keys(), after.steps[0].ways.keys()
        return not one & other and any(self._ends[after.start, way] > 1 for way in one | other)

    def _is_side(self, road: GraphRoad) -> bool:
        side = sum(length for length, ways in road.steps if any(self._side[way] for way in ways))
        return side > road.length / 2

    def layouts(self) -> list[TrackLayout]:
        """The main circuit and then the other layouts, or else the longest road."""
        track = [road for road in self._roads if not self._is_side(road)] or self._roads
        stage = longest_road(track)
        shortest = max(MIN_CIRCUIT_M, MIN_LOOP_SHARE * sum(road.length for road in stage))
        found: list[TrackLayout] = []
        # Its name may have made a piece of the track pass for a side road.
        for roads in (track, self._roads)[: 1 + (len(track) < len(self._roads))]:
            drives = (drive for drive in circuits(roads) if sum(r.length for r in drive) >= MIN_CIRCUIT_M)
            found = sorted((TrackLayout(drive, True, self) for drive in drives), key=lambda each: -each.merit)
            if found and found[0].length >= shortest:
                return self._with_other_layouts(found)
        return [TrackLayout(stage, False, self)] * bool(stage)

    def _with_other_layouts(self, found: list[TrackLayout]) -> list[TrackLayout]:
        def smoothest(best: TrackLayout, among: list[TrackLayout]) -> TrackLayout:
            for other in among[:MAX_VARIANTS]:
                if best.runs_beside(other) and other.bending < best.bending:
                    best = other
            return best

        def serves(layout: TrackLayout, name: str) -> bool:
            return layout.metres[name] > 0.99 * most[name]

        most: dict[str, float] = {}
        for layout in found:
            most.update({name: max(most.get(name, 0.0), layout.metres[name]) for name in layout.names})
        main = smoothest(found[0], found)
        main.name = next((n for n in main.names if main.metres[n] > main.length / 2 and serves(main, n)), "")
        chosen = [main]
        for name in sorted(most, key=lambda name: -most[name]):
            among = [layout for layout in found if serves(layout, name)]
            # A name that goes all the way round is that circuit, though a longer one may hold most of it.
            whole = [layout for layout in among if layout.metres[name] > 0.95 * layout.length]
            if len(chosen) < MAX_LAYOUTS and name != main.name and main not in (whole or among):
                layout = smoothest((whole or among)[0], whole or among)
                layout.name = layout.name or name
                chosen += [layout] * (layout not in chosen)
        for road in sorted(self._roads, key=lambda road: -road.length):
            if (
                len(chosen) < MAX_LAYOUTS
                and road.length > BESIDE_M / 2
                and not any(road.bit & each.roads for each in chosen)
            ):
                among = [layout for layout in found if layout.roads & road.bit]
                chosen += [smoothest(among[0], among)] if among else []
        return chosen

    def notes(self, layout: TrackLayout) -> list[str]:
        """What was joined to make a layout, and what was left out."""
        used = [way for way, metres in layout.ways.items() if abs(metres) > TOUCHING_M]
        whole = "circuit" if layout.closed else "road"
        notes = [f"Made a {whole} from {len(used)} of the file's {len(self._ways)} lines"]
        if gaps := layout.gaps:
            notes[0] += f", across gaps of up to {max(gaps):.0f} m"
        left: dict[str, list[int]] = {}
        for way in sorted(set(self.numbers).difference(used)):
            kind = "{0} pit lane{1} or side road{1}" if self._side[way] else "{0} line{1} off this layout"
            left.setdefault(kind, []).append(way)
        for kind, ways in left.items():
            named_first = sorted((self._ways[way] for way in ways), key=lambda way: not way.names)
            names = list(dict.fromkeys(way.name for way in named_first if way.name))
            listed = ", ".join(map(quote, names[:MAX_NAMED])) + ", ..." * (len(names) > MAX_NAMED)
            notes.append(
                f"Left out {kind.format(len(ways), 's' * (len(ways) > 1))}" + f": {listed}" * bool(names)
            )
        if min(layout.metres[1], layout.metres[-1]) > 0:
            notes.append("Its one-way tags disagree, so it runs the way that most of them do")
        elif not (layout.metres[1] or layout.metres[-1]):
            notes.append("It has no one-way tags, so it runs the way that most of it was drawn")
        return notes
