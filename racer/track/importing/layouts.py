"""Chooses the main circuit and the other layouts in a network of map lines, which are called ways."""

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

MAX_LAYOUTS = 12
MAX_NAMED = 3
"""Maximum number of names listed in the message about map lines that an import left out."""
MIN_CIRCUIT_M = 150.0
MIN_LOOP_SHARE = 0.4
"""Minimum length of a circuit, as a fraction of the longest road through the same network.

A shorter loop is taken to be a lay-by beside a point-to-point stage.
"""
GAP_COST_PER_M = 1 / 200
"""Penalty on a candidate circuit's score, per metre of gap between the map lines that it joins.

The score is the circuit's length times about exp(-penalties). The best score picks the main circuit.
"""
WRONG_WAY_COST = 0.4
"""Penalty on a candidate circuit that follows some one-way roads and goes against others.

The circuit's score, which is based on its length, is multiplied by exp(-penalty).
"""
ONE_NAME_BONUS = 0.2
"""Bonus on a candidate circuit's score if its roads have the same name all the way round.

The score, which is based on the circuit's length, is multiplied by exp(bonus). A name that covers part of the
circuit earns that fraction of the bonus.
"""
BESIDE_M = 60.0
"""Maximum distance between two roads that run side by side, as a pit lane and a track do, in metres."""
BESIDE_RATIO = 1.4
"""Maximum ratio between the lengths of two roads that run side by side."""
MAX_VARIANTS = 300
BENDING_STEP_M = 10.0
"""Length of road over which `TrackLayout.bending` measures each turn angle, in metres."""
LEAVING_COST = 0.01
"""Penalty added to `TrackLayout.bending` for each turn onto or off the middle of a map line."""
_SIDE_ROAD_NAME = re.compile(
    r"(?<![a-z])(pit[\W_]?(lane|road|entry|exit|in\b|out\b)|^pits?$|pits?straat|boxen(gasse|ein|aus)"
    r"|(voie|entr.e|sortie) des stands|(corsia|ingresso|uscita) (dei )?box|(calle|entrada|salida) \w+ boxes"
    r"|long[\W_]?lap|penalty|escape|run[\W_]?off|service road|access road)|ピット",
    re.IGNORECASE,
)
_DESCRIPTION_TAGS = ("raceway", "service", "role", "name:en", "description")
_NON_ROAD_TAGS = {"barrier", "building", "landuse", "natural", "power", "railway", "waterway"}
_ONE_WAY = {"yes": 1, "true": 1, "1": 1, "-1": -1, "reverse": -1}


def is_side_road(way: Way, has_raceways: bool) -> bool:
    """Return whether a map line's tags or name mark it as a pit lane, a service road or not a road.

    `has_raceways` says that the map tags some lines as raceways. An ordinary street then counts as a side
    road too, unless the map lists it as part of a circuit.
    """
    tags = way.tags
    if any(
        _SIDE_ROAD_NAME.search(text) for text in (way.name, *(tags.get(key, "") for key in _DESCRIPTION_TAGS))
    ):
        return True
    # On a map that has raceways, a street is part of a circuit only if a relation says so.
    is_other = tags.get("highway", "raceway") != "raceway" or bool(tags.keys() & _NON_ROAD_TAGS)
    return (
        tags.get("raceway") == "service"
        or tags.get("area") == "yes"
        or (has_raceways and is_other and not way.layouts)
    )


class TrackLayout:
    """A circuit or a stage through a road network.

    Its direction is that of its one-way roads, or else the direction in which most of it was drawn.
    """

    def __init__(self, drive: Drive, closed: bool, network: "WayNetwork") -> None:
        self._drive = drive
        self.closed = closed
        self._network = network
        self.roads = sum(road.bit for road in drive)
        """The set of roads in this layout, as a bit mask: the sum of each road's `GraphRoad.bit`."""
        self.length = sum(road.length for road in drive)
        self.name = ""
        self.metres: Counter[str | int] = Counter()
        """The distance that this layout covers on the roads of each name, in metres, keyed by name.

        There are two extra keys: 1 for the distance along one-way roads in their direction, and -1 for the
        distance against it.
        """
        for road in drive:
            self.metres.update(network.metres(road))
        following = (*drive[1:], drive[0]) if closed else drive[1:]
        self._turns = list(zip(drive, following, strict=False))
        cost = sum(turn_cost(*turn) + GAP_COST_PER_M * _gap_between(*turn) for turn in self._turns)
        if self.has_opposed_one_ways:
            cost += WRONG_WAY_COST
        self.names = [name for name, _ in self.metres.most_common() if isinstance(name, str)]
        named = self.metres[self.names[0]] / self.length if self.names else 0.0
        self.merit = self.length * exp(ONE_NAME_BONUS * named - cost)

    @property
    def has_opposed_one_ways(self) -> bool:
        """Whether this layout follows some one-way roads and goes against others."""
        return min(self.metres[1], self.metres[-1]) > 0

    @cached_property
    def ways(self) -> Counter[int]:
        """The distance that this layout covers on each way (map line), in metres, by the way's index.

        Driving opposite to the direction in which the way was drawn counts as negative.
        """
        along: dict[int, float] = {}
        for road in self._drive:
            for length, ways in road.steps:
                for way, sign in ways.items():
                    along[way] = along.get(way, 0.0) + sign * length
        return Counter({way: round(metres) for way, metres in along.items()})

    @property
    def gaps(self) -> list[float]:
        """The length of each gap that this layout bridges between map lines that do not meet, in metres."""
        steps = (step for road in self._drive for step in road.steps)
        return [step.length for step in steps if not step.ways and step.length > TOUCHING_M]

    @cached_property
    def points(self) -> Floats:
        """The points along this layout, one per row, in the direction of the race."""
        rows = np.vstack([self._drive[0].points[:1], *(road.points[1:] for road in self._drive)])
        forward = self.metres[1] - self.metres[-1]
        if forward == 0:
            forward = sum(self.ways.values())
        if forward == 0:
            forward = self.ways[min(self.ways)]
        if forward < 0:
            rows = rows[::-1]
        return rows[:-1] if self.closed else rows

    @cached_property
    def bending(self) -> float:
        """A score for how winding this layout is. Lower is smoother.

        It tells the track from a pit lane beside it: a layout through the pit lane swerves, so it scores
        higher.
        """
        even = polyline.evened(self.points[:, :2], True)
        smooth = polyline.smooth_columns(even, BENDING_STEP_M / 2, True)
        bends = float((polyline.turns(smooth, True) ** 2).sum()) * BENDING_STEP_M / polyline.STEP_M
        leaves = sum(self._network.leaves_a_way(*turn) for turn in self._turns)
        score = bends + LEAVING_COST * leaves
        if self.has_opposed_one_ways:
            score += WRONG_WAY_COST
        return score

    def apart_from(self, other: "TrackLayout") -> list[GraphRoad]:
        """Return the roads of this layout that `other` does not use."""
        return [road for road in self._drive if not road.bit & other.roads]

    def runs_beside(self, other: "TrackLayout") -> bool:
        """Return whether this layout and `other` differ only by roads that run side by side."""
        own = self.apart_from(other)
        others = other.apart_from(self)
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
    """A set of connected roads in which to find circuits, and the ways (map lines) that they came from."""

    def __init__(self, roads: list[GraphRoad], ways: Sequence[Way], side: Sequence[bool]) -> None:
        self._roads = roads
        self._ways = ways
        self._side = side
        self.numbers = sorted({way for road in roads for step in road.steps for way in step.ways})
        """The indices of the ways that are part of this network."""
        self.metres = cache(self._metres)
        self._ends = Counter(
            (junction, way)
            for road in roads
            for junction, step in ((road.start, road.steps[0]), (road.end, road.steps[-1]))
            for way in step.ways
        )

    def _metres(self, road: GraphRoad) -> dict[str | int, float]:
        """Return the metres of `road` under each road name, and with or against one-way traffic.

        The keys are as in `TrackLayout.metres`: names, 1 for with the traffic, and -1 for against it.
        """
        metres: dict[str | int, float] = {}
        for length, ways in road.steps:
            keys: set[str | int] = {name for way in ways for name in self._ways[way].names}
            for way, sign in ways.items():
                one_way = _ONE_WAY.get(self._ways[way].tags.get("oneway", ""))
                if one_way:
                    keys.add(sign * one_way)
            for key in sorted(keys, key=str):
                metres[key] = metres.get(key, 0.0) + length
        return metres

    def leaves_a_way(self, before: GraphRoad, after: GraphRoad) -> bool:
        """Return whether driving from `before` to `after` turns onto or off the middle of a map line.

        It is false if both roads are on the same map line, or if their map lines all end at the junction.
        """
        one = before.steps[-1].ways.keys()
        other = after.steps[0].ways.keys()
        return not one & other and any(self._ends[after.start, way] > 1 for way in one | other)

    def _is_side(self, road: GraphRoad) -> bool:
        side = sum(length for length, ways in road.steps if any(self._side[way] for way in ways))
        return side > road.length / 2

    def layouts(self) -> list[TrackLayout]:
        """Return the main circuit and then the other layouts, or the longest road if there is no circuit."""
        track = [road for road in self._roads if not self._is_side(road)] or self._roads
        stage = longest_road(track)
        shortest = max(MIN_CIRCUIT_M, MIN_LOOP_SHARE * sum(road.length for road in stage))
        road_sets = [track]
        if len(track) < len(self._roads):
            # A misleading name may have marked a piece of the track as a side road, so try all roads next.
            road_sets.append(self._roads)
        for roads in road_sets:
            drives = (drive for drive in circuits(roads) if sum(r.length for r in drive) >= MIN_CIRCUIT_M)
            found = sorted((TrackLayout(drive, True, self) for drive in drives), key=lambda each: -each.merit)
            if found and found[0].length >= shortest:
                return self._with_other_layouts(found)
        return [TrackLayout(stage, False, self)] if stage else []

    def _with_other_layouts(self, found: list[TrackLayout]) -> list[TrackLayout]:
        """Return the main circuit and its alternative layouts, chosen from the candidates in `found`.

        `found` is sorted best first. After the main circuit comes one for each other road name, and then one
        through each road that no chosen circuit uses yet.
        """

        def smoothest(best: TrackLayout, among: list[TrackLayout]) -> TrackLayout:
            for other in among[:MAX_VARIANTS]:
                if best.runs_beside(other) and other.bending < best.bending:
                    best = other
            return best

        def covers_name(layout: TrackLayout, name: str) -> bool:
            """Return whether `layout` covers over 99% as much road called `name` as any other candidate."""
            return layout.metres[name] > 0.99 * most_metres[name]

        most_metres: dict[str, float] = {}
        for layout in found:
            for name in layout.names:
                most_metres[name] = max(most_metres.get(name, 0.0), layout.metres[name])
        main = smoothest(found[0], found)
        for name in main.names:
            if main.metres[name] > main.length / 2 and covers_name(main, name):
                main.name = name
                break
        chosen = [main]
        for name in sorted(most_metres, key=lambda name: -most_metres[name]):
            among = [layout for layout in found if covers_name(layout, name)]
            # Prefer a circuit that has this name all the way round to a longer one that includes most of it.
            whole = [layout for layout in among if layout.metres[name] > 0.95 * layout.length]
            candidates = whole or among
            if len(chosen) < MAX_LAYOUTS and name != main.name and main not in candidates:
                layout = smoothest(candidates[0], candidates)
                layout.name = layout.name or name
                if layout not in chosen:
                    chosen.append(layout)
        for road in sorted(self._roads, key=lambda road: -road.length):
            if (
                len(chosen) < MAX_LAYOUTS
                and road.length > BESIDE_M / 2
                and not any(road.bit & each.roads for each in chosen)
            ):
                among = [layout for layout in found if layout.roads & road.bit]
                if among:
                    chosen.append(smoothest(among[0], among))
        return chosen

    def notes(self, layout: TrackLayout) -> list[str]:
        """Return messages that tell the user which map lines make up `layout`, and which were left out."""
        used = [way for way, metres in layout.ways.items() if abs(metres) > TOUCHING_M]
        whole = "circuit" if layout.closed else "road"
        notes = [f"Made a {whole} from {len(used)} of the file's {len(self._ways)} lines"]
        gaps = layout.gaps
        if gaps:
            notes[0] += f", across gaps of up to {max(gaps):.0f} m"
        left_out: dict[str, list[int]] = {}
        for way in sorted(set(self.numbers).difference(used)):
            kind = "{0} pit lane{1} or side road{1}" if self._side[way] else "{0} line{1} off this layout"
            left_out.setdefault(kind, []).append(way)
        for kind, ways in left_out.items():
            named_first = sorted((self._ways[way] for way in ways), key=lambda way: not way.names)
            names = list(dict.fromkeys(way.name for way in named_first if way.name))
            plural = "s" if len(ways) > 1 else ""
            note = f"Left out {kind.format(len(ways), plural)}"
            if names:
                note += ": " + ", ".join(map(quote, names[:MAX_NAMED]))
            if len(names) > MAX_NAMED:
                note += ", ..."
            notes.append(note)
        if layout.has_opposed_one_ways:
            notes.append("Its one-way tags disagree, so it runs the way that most of them do")
        elif not (layout.metres[1] or layout.metres[-1]):
            notes.append("It has no one-way tags, so it runs the way that most of it was drawn")
        return notes
