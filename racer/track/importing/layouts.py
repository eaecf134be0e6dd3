"""Chooses the main circuit and the other layouts in a network of map lines, which are called ways."""

from collections.abc import Sequence
from functools import cache

from racer.files.errors import quote
from racer.track.importing.circuit_search import circuits, longest_road
from racer.track.importing.road_graph import TOUCHING_M, GraphRoad
from racer.track.importing.source import Way
from racer.track.importing.track_layout import BESIDE_M, RoadMetres, TrackLayout
from racer.track.importing.way_tags import direction

MAX_LAYOUTS = 12
MAX_NAMED = 3
"""Maximum number of names listed in the message about map lines that an import left out."""
MIN_CIRCUIT_M = 150.0
MIN_LOOP_SHARE = 0.4
"""Minimum length of a circuit, as a fraction of the longest road through the same network.

A shorter loop is taken to be a lay-by beside a point-to-point stage.
"""
MAX_VARIANTS = 300
SAME_TURNING = 0.3
"""Difference in two circuits' total turning that is too small to tell a track from a pit lane, in radians."""
SHORT_CUT_SHARE = 0.2
SHORT_CUT_M = 25.0
"""A road is a short cut past another if it saves this many metres, and `SHORT_CUT_SHARE` of its length."""
_STREETS_MISSING = (
    "its only loop goes up one road and back down another, or against its one-way tags. If this is a street"
    " circuit, the streets are missing, so export the circuit's relation with its members"
)
_NOT_A_LOOP = "its relation is a circuit, but the ways do not make a loop, so some of them are missing"
_TWO_ROADS = "two of its roads run side by side, and no name or tag says which is the track"


def _track_among(one: TrackLayout, other: TrackLayout) -> TrackLayout | None:
    """Return which of two circuits that run side by side is the track, or None if that is unclear.

    The track follows the one-way tags, or has a name where the other has none. Where the map says neither,
    it goes straighter on at the junctions, as long as it neither turns more in all nor is a short cut.
    """
    if one.has_opposed_one_ways != other.has_opposed_one_ways:
        return other if one.has_opposed_one_ways else one
    more_names = one.names_per_metre(one.apart_from(other)) - other.names_per_metre(other.apart_from(one))
    if abs(more_names) > 0.5:
        return one if more_names > 0 else other
    straighter, branching = sorted((one, other), key=lambda each: each.junction_turning)
    turns_more = straighter.turning > branching.turning + SAME_TURNING
    own_m = sum(road.length for road in straighter.apart_from(branching))
    # The gaps that were bridged between map lines are not road, so they make no layout longer.
    saved_m = branching.length - sum(branching.gaps) - (straighter.length - sum(straighter.gaps))
    is_short_cut = saved_m > max(SHORT_CUT_SHARE * own_m, SHORT_CUT_M)
    return None if turns_more or is_short_cut else straighter


def _without_detours(best: TrackLayout, among: list[TrackLayout]) -> TrackLayout:
    """Return `best`, or the circuit in `among` that is the track where `best` takes a road beside it."""
    for other in among[:MAX_VARIANTS]:
        if best.runs_beside(other):
            best = _track_among(best, other) or best
    return best


def _doubt_about(main: TrackLayout, found: list[TrackLayout]) -> str:
    """Return the reason why `main` may not be the track, or an empty string if there is none."""
    if main.doubles_back:
        return _STREETS_MISSING
    rivals = filter(main.runs_beside, found[:MAX_VARIANTS])
    if any(_track_among(main, rival) is None for rival in rivals):
        return _TWO_ROADS
    return ""


class WayNetwork:
    """A set of connected roads in which to find circuits, and the ways (map lines) that they came from."""

    def __init__(self, roads: list[GraphRoad], ways: Sequence[Way], side: Sequence[bool]) -> None:
        self._roads = roads
        self._ways = ways
        self._side = side
        self.numbers = sorted({way for road in roads for step in road.steps for way in step.ways})
        """The indices of the ways that are part of this network."""
        self.metres = cache(self._metres)

    def _metres(self, road: GraphRoad) -> RoadMetres:
        """Return the metres of `road` under each road name, and with or against one-way traffic."""
        metres: RoadMetres = {}
        for length, ways in road.steps:
            keys: set[str | int] = {name for way in ways for name in self._ways[way].names}
            for way, sign in ways.items():
                one_way = direction(self._ways[way])
                if one_way:
                    keys.add(sign * one_way)
            for key in sorted(keys, key=str):
                metres[key] = metres.get(key, 0.0) + length
        return metres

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
            found = sorted(
                (TrackLayout(drive, True, self.metres) for drive in drives), key=lambda each: -each.merit
            )
            if found and found[0].length >= shortest:
                return self._with_other_layouts(found)
        if not stage:
            return []
        layout = TrackLayout(stage, False, self.metres)
        if any(self._ways[way].is_in_circuit for way in layout.ways):
            layout.doubt = _NOT_A_LOOP
        return [layout]

    def _on_one_name(self, best: TrackLayout, found: list[TrackLayout]) -> TrackLayout:
        """Return the circuit that keeps to the name of most of `best`, if `best` strays from it by mistake.

        It does so if it leaves the circuit's relation, or takes a link that has no name.
        """
        relations = {name for way in best.ways for name in self._ways[way].layouts}
        names = [name for name in best.names if best.metres[name] > best.length / 2]
        for layout in found:
            kept = set(filter(layout.keeps_to, names)) if layout.length > best.length / 2 else set()
            if kept and not layout.doubles_back:
                takes_link = any(not self._ways[way].names for way in best.ways.keys() - layout.ways.keys())
                return layout if takes_link or kept & relations else best
        return best

    def _with_other_layouts(self, found: list[TrackLayout]) -> list[TrackLayout]:
        """Return the main circuit and its alternative layouts, chosen from the candidates in `found`.

        `found` is sorted best first. After the main circuit comes one for each other road name, and then one
        through each road that no chosen circuit uses yet.
        """

        def covers_name(layout: TrackLayout, name: str) -> bool:
            """Return whether `layout` covers over 99% as much road called `name` as any other candidate."""
            return layout.metres[name] > 0.99 * most_metres[name]

        most_metres: dict[str, float] = {}
        for layout in found:
            for name in layout.names:
                most_metres[name] = max(most_metres.get(name, 0.0), layout.metres[name])
        main = _without_detours(self._on_one_name(found[0], found), found)
        main.doubt = _doubt_about(main, found)
        for name in main.names:
            if main.metres[name] > main.length / 2 and (main.keeps_to(name) or covers_name(main, name)):
                main.name = name
                break
        chosen = [main]
        for name in sorted(most_metres, key=lambda name: -most_metres[name]):
            among = [layout for layout in found if covers_name(layout, name)]
            # Prefer a circuit that has this name all the way round to a longer one that includes most of it.
            whole = [layout for layout in among if layout.keeps_to(name)]
            candidates = whole or among
            if len(chosen) < MAX_LAYOUTS and name != main.name and main not in candidates:
                layout = _without_detours(candidates[0], candidates)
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
                    chosen.append(_without_detours(among[0], among))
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
        if layout.doubt:
            notes.append(f"Check it: {layout.doubt}")
        if layout.has_opposed_one_ways:
            notes.append("Its one-way tags disagree, so it runs the way that most of them do")
        elif not (layout.metres[1] or layout.metres[-1]):
            notes.append("It has no one-way tags, so it runs the way that most of it was drawn")
        return notes
