"""Makes routes from the lines of a map: the circuits that lines form together, and each named line."""

from collections.abc import Iterator
from dataclasses import replace
from math import inf

import numpy as np
import shapely

from racer.track.generation import polyline
from racer.track.importing.layouts import WayNetwork
from racer.track.importing.road_graph import JOIN_M, SAME_PLACE_M, TOUCHING_M, road_networks
from racer.track.importing.source import MIN_LENGTH_M, ImportedRoute, Way, earth_centred, projected
from racer.track.importing.track_layout import TrackLayout
from racer.track.importing.way_tags import is_side_road
from racer.track.spline import Floats

# In a file that is not from OpenStreetMap, named lines are joined only if they pass both of these limits.
# Otherwise they are taken to be the separate stages of a rally.
MAX_CIRCUIT_M = 30_000.0
"""Maximum length of a circuit that is made by joining a file's named lines, in metres.

Lines that would make a longer loop are taken to be separate rally stages. OpenStreetMap data has no such
limit.
"""
MIN_SHARE = 0.8
"""Minimum fraction of a file's total line length that connected lines need to be joined as a track.

Lines that make up less are taken to be separate rally stages. OpenStreetMap data has no such limit.
"""
RETRACED_SHARE = 0.6
"""Fraction of a file's longest line that its other lines must run beside, to be traces of the same road."""
RETRACE_SAMPLES = 200
"""Number of points at which lines are compared, to find whether they run beside each other."""


def _share_beside(lines: list[Floats], others: list[Floats]) -> float:
    """Return the fraction of the length of `lines` that runs beside `others`, but not on them."""
    points = np.vstack([line[1:, :2] for line in lines])
    along = np.cumsum(np.concatenate([np.hypot(*polyline.legs(line, False).T) for line in lines]))
    samples = points[np.searchsorted(along, np.linspace(0, along[-1], RETRACE_SAMPLES))]
    gaps = shapely.distance(
        shapely.MultiLineString([line[:, :2] for line in others]), shapely.points(samples)
    )
    return float(np.mean((gaps > SAME_PLACE_M) & (gaps < JOIN_M)))


def _are_traces(tables: list[Floats], lengths: list[float]) -> bool:
    """Return whether a file's lines are mostly several traces of one road, such as its edges or some laps.

    `tables` are the lines in metres.
    """
    others = tables.copy()
    longest = others.pop(int(np.argmax(lengths)))
    if _share_beside([longest], others) < RETRACED_SHARE:
        return False
    elsewhere_m = (1 - _share_beside(others, [longest])) * (sum(lengths) - max(lengths))
    return elsewhere_m < sum(lengths) / 2


def _is_one_line_with_marks(tables: list[Floats], lengths: list[float]) -> bool:
    """Return whether a file is one long line, and short ones that mark places on it and do not continue it.

    `tables` are the lines in metres.
    """
    longest = int(np.argmax(lengths))
    if sorted(lengths)[-2] >= MIN_LENGTH_M or lengths[longest] < sum(lengths) / 2:
        return False
    ends = [table[[0, -1], :2] for table in tables]
    own_ends = shapely.MultiPoint(ends.pop(longest))
    return bool(own_ends.distance(shapely.MultiPoint(np.vstack(ends))) > TOUCHING_M)


def _as_route(way: Way, geographic: bool) -> ImportedRoute:
    """Return a map line as a route of its own."""
    return ImportedRoute(
        way.name,
        way.points[:, :2],
        geographic,
        heights=way.points[:, 2],
        closed=way.is_outline or None,
        is_recording=way.is_recording,
    )


def _chained(pieces: list[Floats], geographic: bool) -> Iterator[Floats]:
    """Join the map lines in `pieces` end to end, and yield each resulting longer line.

    The pieces may be in any order and direction. Ends are joined if they are within `JOIN_M` of each other.
    """
    ends = np.array([piece[[0, -1], :2] for piece in pieces]).reshape(-1, 2)
    space = (earth_centred(ends) if geographic else ends).reshape(len(pieces), 2, -1)
    free = np.ones(len(pieces), bool)
    while free.any():
        first = int(free.argmax())
        chain = [pieces[first]]
        free[first] = False
        for at_end in (True, False):
            tip = space[first, 1] if at_end else space[first, 0]
            while True:
                gaps = np.where(free[:, None], np.linalg.norm(space - tip, axis=2), inf)
                number, end = divmod(int(gaps.argmin()), 2)
                if gaps[number, end] > JOIN_M:
                    break
                free[number] = False
                tip = space[number, 1 - end]
                piece = pieces[number]
                if at_end:
                    chain.append(piece if end == 0 else piece[::-1])
                else:
                    chain.insert(0, piece if end == 1 else piece[::-1])
        yield np.vstack(chain)


def _by_name(ways: list[Way], geographic: bool) -> Iterator[ImportedRoute]:
    """Yield a route for each polygon outline, and for each chain of lines that share a name."""
    groups: dict[tuple[str, bool], list[Way]] = {}
    for way in ways:
        groups.setdefault((way.name, way.is_outline), []).append(way)
    for (_, is_outline), members in groups.items():
        pieces = [way.points for way in members]
        for table in pieces if is_outline else _chained(pieces, geographic):
            yield _as_route(replace(members[0], points=table), geographic)


def _route(layout: TrackLayout, network: WayNetwork, geographic: bool, number: int) -> ImportedRoute:
    """Convert a circuit or stage that was found in a road network to an `ImportedRoute`.

    `number` is its index among the file's routes. An unnamed layout after the first is named from it, as in
    "Layout 2".
    """
    rows = layout.points
    name = layout.name
    if not name and number > 0:
        name = f"Layout {number + 1}"
    return ImportedRoute(
        name,
        rows[:, 2:4],
        geographic,
        heights=rows[:, 4],
        closed=layout.closed or None,
        notes=network.notes(layout),
        has_start=False,
        doubt=layout.doubt,
    )


def routes_of(ways: list[Way], geographic: bool) -> list[ImportedRoute]:
    """Return every route that can be made from the map lines in `ways`, of two points or more each.

    First come the circuits and stages that connected lines form together, starting with the main one. Then
    come the other lines, chained together by name.
    """
    lines = [way for way in ways if not way.is_outline]
    if len(lines) < 2:
        return list(_by_name(ways, geographic))
    rows = np.vstack([way.points for way in lines])
    rows = np.column_stack([projected(rows[:, :2]) if geographic else rows[:, :2], rows])
    if geographic:
        # Points are interpolated, so longitudes must not jump at the date line.
        rows[:, 2] = (rows[:, 2] - rows[0, 2] + 180) % 360 - 180 + rows[0, 2]
    tables = np.split(rows, np.cumsum([len(way.points) for way in lines])[:-1])
    lengths = [polyline.length(table, False) for table in tables]
    is_map = any(way.is_from_osm for way in lines)
    if not is_map and (_is_one_line_with_marks(tables, lengths) or _are_traces(tables, lengths)):
        return [_as_route(way, geographic) for way in ways]
    has_raceways = any(way.tags.get("highway") == "raceway" for way in lines)
    side = [is_side_road(way, has_raceways) for way in lines]
    found: list[tuple[list[TrackLayout], WayNetwork]] = []
    for roads in road_networks(tables):
        network = WayNetwork(roads, lines, side)
        members = [lines[number] for number in network.numbers]
        from_osm = any(way.is_from_osm for way in members)
        is_most = sum(lengths[number] for number in network.numbers) >= MIN_SHARE * sum(lengths)
        if not (from_osm or (is_most and len(members) > 1)):
            continue
        layouts = network.layouts()
        if not layouts:
            continue
        is_circuit = layouts[0].closed and layouts[0].length < MAX_CIRCUIT_M
        # Consecutive pieces with one name need no search, and chaining them by name keeps their start.
        is_chain = len(roads) == 1 and len({way.name for way in members}) == 1
        if from_osm or (not is_chain and (is_circuit or not any(way.names for way in members))):
            found.append((layouts, network))

    def rank(entry: tuple[list[TrackLayout], WayNetwork]) -> tuple[bool, float]:
        """Return the sort key of a road network and its layouts, which puts the likeliest track first.

        Networks of only side roads come last. The rest are sorted longest first. A circuit's length counts
        triple, so that it beats a longer road that leads to it.
        """
        layouts, network = entry
        main = layouts[0]
        only_side_roads = all(side[number] for number in network.numbers)
        weighted_length = 3 * main.length if main.closed else main.length
        return only_side_roads, -weighted_length

    found.sort(key=rank)
    routes: list[ImportedRoute] = []
    for layouts, network in found:
        for layout in layouts:
            routes.append(_route(layout, network, geographic, len(routes)))
    if routes:
        routes[0].is_main = True
    taken = {route.name for route in routes}
    joined = {id(lines[number]) for _, network in found for number in network.numbers}
    rest = [way for way in ways if id(way) not in joined or (way.name and way.name not in taken)]
    parts = list(_by_name([way for way in rest if id(way) in joined], geographic))
    for part in parts:
        part.is_part = lines[0].is_from_osm
    return [*routes, *_by_name([way for way in rest if id(way) not in joined], geographic), *parts]
