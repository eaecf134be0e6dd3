"""Makes routes from the lines of a map: each name's own line, and the circuits that lines form together."""

from collections.abc import Iterator
from math import inf

import numpy as np

from racer.track.generation import polyline
from racer.track.importing.layouts import TrackLayout, WayNetwork, is_side_road
from racer.track.importing.road_graph import JOIN_M, road_networks
from racer.track.importing.source import ImportedRoute, Way, earth_centred, projected
from racer.track.spline import Floats

MAX_CIRCUIT_M, MIN_SHARE = 30_000.0, 0.8
"""In a file that is not from OpenStreetMap, named lines are taken together only if they make a circuit
of up to this length, and hold this share of the file's road. Otherwise they are a rally's stages."""


def _chained(pieces: list[Floats], geographic: bool) -> Iterator[Floats]:
    """Chain pieces end to end, in any order and either way round."""
    ends = np.array([piece[[0, -1], :2] for piece in pieces]).reshape(-1, 2)
    space = (earth_centred(ends) if geographic else ends).reshape(len(pieces), 2, -1)
    free = np.ones(len(pieces), bool)
    while free.any():
        first = int(free.argmax())
        chain, tips, free[first] = [pieces[first]], list(space[first]), False
        for at_end in (True, False):
            while True:
                gaps = np.where(free[:, None], np.linalg.norm(space - tips[at_end], axis=2), inf)
                number, end = divmod(int(gaps.argmin()), 2)
                if gaps[number, end] > JOIN_M:
                    break
                free[number], tips[at_end] = False, space[number, 1 - end]
                chain.insert(len(chain) * at_end, pieces[number][:: -1 if bool(end) == at_end else 1])
        yield np.vstack(chain)


def _by_name(ways: list[Way], geographic: bool) -> Iterator[ImportedRoute]:
    groups: dict[tuple[str, bool], list[Floats]] = {}
    for way in ways:
        groups.setdefault((way.name, way.is_outline), []).append(way.points)
    for (name, is_outline), pieces in groups.items():
        for table in pieces if is_outline else _chained(pieces, geographic):
            yield ImportedRoute(
                name, table[:, :2], geographic, heights=table[:, 2], closed=is_outline or None
            )


def _route(layout: TrackLayout, network: WayNetwork, geographic: bool, number: int) -> ImportedRoute:
    rows = layout.points
    return ImportedRoute(
        layout.name or (f"Layout {number + 1}" if number else ""),
        rows[:, 2:4],
        geographic,
        heights=rows[:, 4],
        closed=layout.closed or None,
        notes=network.notes(layout),
        has_start=False,
    )


def routes_of(ways: list[Way], geographic: bool) -> list[ImportedRoute]:
    """The layouts that the lines form together, the main one first, and then the lines by their names."""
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
        own = [lines[number] for number in network.numbers]
        from_osm = any(way.is_from_osm for way in own)
        is_most = sum(lengths[number] for number in network.numbers) >= MIN_SHARE * sum(lengths)
        if not (from_osm or (is_most and len(own) > 1)) or not (layouts := network.layouts()):
            continue
        is_circuit = layouts[0].closed and layouts[0].length < MAX_CIRCUIT_M
        # Pieces of one name that follow one another need no search, and keep their start.
        is_chain = len(roads) == 1 and len({way.name for way in own}) == 1
        if from_osm or (not is_chain and (is_circuit or not any(way.names for way in own))):
            found.append((layouts, network))
    # A circuit comes before the longer road that leads to it, and a track before a service road.
    found.sort(
        key=lambda each: (
            all(side[n] for n in each[1].numbers),
            -each[0][0].length * (1 + 2 * each[0][0].closed),
        )
    )
    routes = [
        _route(layout, network, geographic, number)
        for number, (layout, network) in enumerate((each, network) for own, network in found for each in own)
    ]
    if routes:
        routes[0].is_main = True
    taken = {route.name for route in routes}
    joined = {id(lines[number]) for _, network in found for number in network.numbers}
    rest = [way for way in ways if id(way) not in joined or (way.name and way.name not in taken)]
    parts = list(_by_name([way for way in rest if id(way) in joined], geographic))
    for part in parts:
        part.is_part = any(way.is_from_osm for way in lines[:1])
    return [*routes, *_by_name([way for way in rest if id(way) not in joined], geographic), *parts]
