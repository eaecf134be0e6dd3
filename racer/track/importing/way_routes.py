"""Makes routes from the lines of a map: the circuits that lines form together, and each named line."""

from collections.abc import Iterator
from math import inf

import numpy as np

from racer.track.generation import polyline
from racer.track.importing.layouts import TrackLayout, WayNetwork, is_side_road
from racer.track.importing.road_graph import JOIN_M, road_networks
from racer.track.importing.source import ImportedRoute, Way, earth_centred, projected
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
    groups: dict[tuple[str, bool], list[Floats]] = {}
    for way in ways:
        groups.setdefault((way.name, way.is_outline), []).append(way.points)
    for (name, is_outline), pieces in groups.items():
        for table in pieces if is_outline else _chained(pieces, geographic):
            yield ImportedRoute(
                name, table[:, :2], geographic, heights=table[:, 2], closed=is_outline or None
            )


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
    )


def routes_of(ways: list[Way], geographic: bool) -> list[ImportedRoute]:
    """Return every route that can be made from the map lines in `ways`.

    First come the circuits and stages that connected lines form together, starting with the main one. Then
    come the other lines, chained together by name.
    """
    ways = [way for way in ways if len(way.points)]
    lines = [way for way in ways if not way.is_outline and len(way.points) > 1]
    if len(lines) < 2:
        return list(_by_name(ways, geographic))
    rows = np.vstack([way.points for way in lines])
    rows = np.column_stack([projected(rows[:, :2]) if geographic else rows[:, :2], rows])
    if geographic:
        # Points are interpolated, so longitudes must not jump at the date line.
        rows[:, 2] = (rows[:, 2] - rows[0, 2] + 180) % 360 - 180 + rows[0, 2]
    tables = np.split(rows, np.cumsum([len(way.points) for way in lines])[:-1])
    lengths = [polyline.length(table, False) for table in tables]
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
