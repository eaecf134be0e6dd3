"""Reads the ways of OpenStreetMap's own formats: `.osm` XML, and the JSON of the Overpass API."""

import re
from itertools import chain
from math import nan
from pathlib import Path
from typing import Any

import numpy as np

from racer.api import Point
from racer.files.errors import InputError, quote
from racer.track.importing import file_limits
from racer.track.importing.file_limits import check_point_count, check_route_count
from racer.track.importing.source import Way, check_degrees, names_a_start, rows_off_earth
from racer.track.importing.xml_elements import MAX_NESTING, TOO_DEEP, Attributes, XmlReader, local_name
from racer.track.spline import Floats

_NOT_OSM = "its nodes and ways are not as OpenStreetMap writes them"
_TRACK_VALUES = (b'"raceway"', b"'raceway'", b'"circuit"', b"'circuit'")
"""The tag values that can mark a race track, in either kind of quotes."""

Positions = dict[int, Point]
"""The longitude and latitude of each node, by its id."""


class _OsmReader(XmlReader):
    """Gathers the positions in an `.osm` file, and the rest in the form of the Overpass API's JSON."""

    def __init__(self) -> None:
        super().__init__()
        self.positions: Positions = {}
        self.elements: list[dict[str, Any]] = []
        """The ways, the relations, and those nodes that have tags."""
        self._latest: dict[str, Any] = {}
        """The node, way or relation that the parser is inside."""

    def start(self, written: str, attributes: Attributes) -> None:
        tags = self._tags
        tag = local_name(written)
        if len(tags) == MAX_NESTING:
            raise InputError(TOO_DEEP)
        tags.append(tag)
        try:
            if tag == "node" and len(tags) == 2:
                self._latest = attributes
                if "lat" in attributes and attributes.get("action") != "delete":
                    self.positions[int(attributes["id"])] = float(attributes["lon"]), float(attributes["lat"])
            elif tag == "nd" and tags[-2] == "way" and len(tags) == 3:
                if "ref" in attributes:
                    self._latest["nodes"].append(int(attributes["ref"]))
                if "lat" in attributes:
                    self._latest["geometry"].append(attributes)
            else:
                self._start_other(tag, attributes)
        except (KeyError, ValueError):
            raise InputError(_NOT_OSM) from None

    def end(self, written: str) -> None:
        self._tags.pop()

    def _start_other(self, tag: str, attributes: Attributes) -> None:
        parents = self._tags[1:-1]
        if tag in ("way", "relation") and not parents:
            self._latest = {**attributes, "nodes": [], "geometry": [], "members": [], "tags": {}}
            self._keep_latest()
        elif tag == "member" and parents == ["relation"]:
            self._latest["members"].append({**attributes, "geometry": []})
        elif tag == "nd" and parents == ["relation", "member"]:
            self._latest["members"][-1]["geometry"].append(attributes)
        elif tag == "tag" and parents in (["node"], ["way"], ["relation"]):
            if not isinstance(self._latest.get("tags"), dict):
                self._latest["tags"] = {}
                self._keep_latest()
            self._latest["tags"][attributes.get("k")] = attributes.get("v")

    def _keep_latest(self) -> None:
        if self._latest.get("action") != "delete":
            self.elements.append(self._latest)


def read_osm(raw: bytes, path: Path) -> list[Way]:
    """Return the ways in an `.osm` XML file."""
    check_point_count(raw.count(b" lat="), path)
    if raw.count(b"<way ") > file_limits.MAX_ROUTES:
        check_route_count(_least_routes(raw), path)
    reader = _OsmReader()
    reader.read(raw, path, with_text=False)
    return osm_ways(reader.elements, path, reader.positions)


def _least_routes(raw: bytes) -> int:
    """Return a number of ways that `osm_ways` is sure to find in a file, without parsing its XML."""
    ways = [piece.partition(b"</way>")[0] for piece in raw.split(b"<way ")[1:]]
    if any(value in raw for value in _TRACK_VALUES):
        wanted = re.compile(rb"k=.highway. v=.raceway[\"']")
    elif any(b"highway" in way for way in ways):
        wanted = re.compile(rb"k=.highway. v=.\w")
    else:
        wanted = re.compile(b"")
    return sum(1 for way in ways if wanted.search(way) and b"<nd " in way and b"delete" not in way)


def is_circuit_relation(tags: dict[str, Any]) -> bool:
    """Return whether an OpenStreetMap relation's tags say that it is a racing circuit."""
    return tags.get("type") == "circuit" or tags.get("route") == "raceway"


def _track_relations(elements: Any, way_ids: set[str]) -> list[Any]:
    """Return the relations that describe race tracks. `way_ids` are the ids of the file's own ways.

    These are the circuit relations. A file with none, whose ways all belong to relations, was made by asking
    for those relations, so they all count. In a map of a whole area, they would be bus routes and borders.
    """
    relations = [each for each in elements if each.get("members")]
    circuits = [each for each in relations if is_circuit_relation(each.get("tags", {}))]
    member_ids = {str(member["ref"]) for each in relations for member in each["members"]}
    if not circuits and way_ids <= member_ids:
        return relations
    return circuits


def _position(node: Any) -> Point:
    return float(node["lon"]), float(node["lat"])


def _table(positions: list[Point]) -> Floats:
    """Return a row for each position: its longitude and latitude, and nan for its unknown height."""
    table = np.full((len(positions), 3), nan)
    table[:, :2] = np.fromiter(chain.from_iterable(positions), float).reshape(-1, 2)
    for row in rows_off_earth(table):
        check_degrees(*table[row, :2])
    return table


def _points_of(way: Any, positions: Positions) -> Floats:
    """Return the points of a way. Those that lie outside the file's area are left out."""
    if way.get("geometry"):
        return _table([_position(point) for point in way["geometry"] if point])
    return _table([point for point in map(positions.get, way.get("nodes", ())) if point])


def _start_marks(nodes: list[Any], positions: Positions, relations: list[Any]) -> list[Way]:
    """Return a way of one point for each node that a relation's role or its own tag marks as a start line."""
    marks = []
    for relation in relations:
        for member in relation["members"]:
            if member["type"] == "node" and names_a_start(member.get("role")):
                if int(member["ref"]) in positions:
                    marks.append(positions[int(member["ref"])])
                elif "lat" in member:
                    marks.append(_position(member))
    tagged = [node for node in nodes if "tags" in node]
    marks += [_position(node) for node in tagged if names_a_start(node["tags"].get("raceway"))]
    return [Way("Start", _table([mark])) for mark in marks]


def osm_ways(elements: Any, path: Path, positions: Positions) -> list[Way]:
    """Return the map lines that form race tracks, and any start marks, from OpenStreetMap elements.

    The lines are the ways that are tagged as raceways or that belong to a track's relation. If there are
    none, they are every road, or failing that every way. The nodes among `elements` are added to `positions`.
    """
    try:
        nodes = [each for each in elements if "lat" in each]
        positions.update((int(node["id"]), _position(node)) for node in nodes)
        ways = {str(each["id"]): each for each in elements if each.get("nodes") or each.get("geometry")}
        layouts: dict[str, list[str]] = {}
        roles: dict[str, str] = {}
        in_circuits: set[str] = set()
        relations = _track_relations(elements, set(ways))
        for relation in relations:
            about = relation.get("tags", {})
            for member in relation["members"]:
                if member["type"] not in ("node", "way", "relation"):
                    raise InputError(f"a member must be a node, way or relation, not {quote(member['type'])}")
                if member["type"] == "way":
                    key = str(member["ref"])
                    ways.setdefault(key, member)
                    layouts.setdefault(key, []).append(str(about.get("name") or ""))
                    roles[key] = roles.get(key) or str(member.get("role", "")).strip()
                    if about.get("type") == "circuit":
                        in_circuits.add(key)
        marks = _start_marks(nodes, positions, relations)
        roads = {key: way.get("tags", {}).get("highway") for key, way in ways.items()}
        keys = [key for key in ways if roads[key] == "raceway" or key in layouts]
        if not keys:
            keys = [key for key in ways if roads[key]]
        if not keys:
            keys = list(ways)
        check_route_count(len(keys))
        found = []
        for key in keys:
            way = ways[key]
            table = _points_of(way, positions)
            tags = {str(name): str(value) for name, value in way.get("tags", {}).items()}
            tags |= {"@id": f"way/{key}", "role": roles.get(key, "")}
            name = tags.get("name") or tags["@id"]
            found.append(
                Way(name, table, False, tags, layouts.get(key, []), is_in_circuit=key in in_circuits)
            )
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        raise InputError(_NOT_OSM, path) from None
    except InputError as error:
        raise InputError(error.problem, path) from None
    if found and not any(len(way.points) for way in found):
        raise InputError("its ways have no positions; end the Overpass query with `out geom;`", path)
    return found + marks
