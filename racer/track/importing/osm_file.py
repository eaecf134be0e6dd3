"""Reads the ways of OpenStreetMap's own formats: `.osm` XML, and the JSON of the Overpass API."""

import re
from array import array
from collections.abc import Sequence
from functools import cached_property
from math import nan
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from racer.api import Point
from racer.files.errors import InputError, quote
from racer.track.importing import file_limits
from racer.track.importing.file_limits import check_point_count, check_route_count
from racer.track.importing.source import Way, check_degrees, names_a_start, rows_off_earth
from racer.track.importing.xml_elements import XmlReader, local_name
from racer.track.spline import Floats, Ints

_NOT_OSM = "its nodes and ways are not as OpenStreetMap writes them"
_TRACK_VALUES = (b'"raceway"', b"'raceway'", b'"circuit"', b"'circuit'")
"""The tag values that can mark a race track, in either kind of quotes."""


class NodePositions:
    """The longitude and latitude of each node. They are in arrays, since a dictionary can take 100 MB."""

    def __init__(self) -> None:
        self._ids = array("q")
        self._degrees = array("d")

    def add(self, node: Any) -> None:
        """Add a node, given its attributes. All must be added before any is looked up."""
        self._ids.append(int(node["id"]))
        self._degrees.extend(_position(node))

    @cached_property
    def _by_id(self) -> tuple[Ints, Floats]:
        """The ids in ascending order, and their positions. Of nodes with the same id, the last counts."""
        ids, rows = np.unique(np.array(self._ids)[::-1], return_index=True)
        return ids, np.array(self._degrees).reshape(-1, 2)[::-1][rows]

    def of(self, wanted: Sequence[int]) -> Floats:
        """Return a row for each of the `wanted` ids that is known."""
        ids, degrees = self._by_id
        asked = np.array(wanted, np.int64)
        rows = ids.searchsorted(asked)
        return degrees[rows[ids.searchsorted(asked, "right") > rows]]


class _OsmReader(XmlReader):
    """Gathers the positions in an `.osm` file, and the rest in the form of the Overpass API's JSON."""

    RECORDS = frozenset({"node", "nd", "member", "tag"})

    def __init__(self) -> None:
        super().__init__()
        self.positions = NodePositions()
        self.elements: list[dict[str, Any]] = []
        """The ways, the relations, and those nodes that have tags."""
        self._inside = _no_content()
        """The nodes, geometry, members and tags that have been read for the current way or relation."""

    def take(self, tag: str, element: Element) -> None:
        if len(self._parents) == 1:
            if tag in ("way", "relation") and element.get("action") != "delete":
                self.elements.append({**element.attrib, **self._inside})
            self._inside = _no_content()

    def take_records(self, tag: str, records: list[Element]) -> None:
        parents = self._parents[1:]
        try:
            if tag == "node" and not parents:
                self._take_nodes(records)
            elif tag == "nd" and parents == ["way"]:
                self._take_way_nodes(records)
            elif tag == "member" and parents == ["relation"]:
                self._inside["members"] += map(_member, records)
            elif tag == "tag" and parents in (["way"], ["relation"]):
                self._inside["tags"] |= _tags(records)
        except (KeyError, ValueError, OverflowError):
            raise InputError(_NOT_OSM) from None

    def _take_nodes(self, nodes: list[Element]) -> None:
        for node in nodes:
            self._current = node
            attributes = node.attrib
            if "lat" in attributes and attributes.get("action") != "delete":
                self.positions.add(attributes)
                if len(node):
                    self.elements.append({**attributes, "tags": _tags(_children(node, "tag"))})

    def _take_way_nodes(self, nodes: list[Element]) -> None:
        for node in nodes:
            self._current = node
            attributes = node.attrib
            if "ref" in attributes:
                self._inside["nodes"].append(int(attributes["ref"]))
            if "lat" in attributes:
                self._inside["geometry"].append(attributes)


def _no_content() -> dict[str, Any]:
    return {"nodes": [], "geometry": [], "members": [], "tags": {}}


def _children(element: Element, tag: str) -> list[Element]:
    return [child for child in element if local_name(child.tag) == tag]


def _tags(tags: list[Element]) -> dict[str | None, str | None]:
    return {tag.get("k"): tag.get("v") for tag in tags}


def _member(member: Element) -> dict[str, Any]:
    return {**member.attrib, "geometry": [node.attrib for node in _children(member, "nd")]}


def read_osm(raw: bytes, path: Path) -> list[Way]:
    """Return the ways in an `.osm` XML file."""
    check_point_count(raw.count(b" lat="), path)
    if raw.count(b"<way ") > file_limits.MAX_ROUTES:
        check_route_count(_least_routes(raw), path)
    reader = _OsmReader()
    reader.read(raw, path)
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


def _table(positions: Floats | list[Point]) -> Floats:
    """Return a row for each position: its longitude and latitude, and nan for its unknown height."""
    table = np.full((len(positions), 3), nan)
    table[:, :2] = np.reshape(positions, (-1, 2))
    for row in rows_off_earth(table):
        check_degrees(*table[row, :2])
    return table


def _points_of(way: Any, positions: NodePositions) -> Floats:
    """Return the points of a way. Those that lie outside the file's area are left out."""
    if way.get("geometry"):
        return _table([_position(point) for point in way["geometry"] if point])
    return _table(positions.of(way.get("nodes", ())))


def _start_marks(nodes: list[Any], positions: NodePositions, relations: list[Any]) -> list[Way]:
    """Return a way of one point for each node that a relation's role or its own tag marks as a start line."""
    marks = []
    for relation in relations:
        for member in relation["members"]:
            if member["type"] == "node" and names_a_start(member.get("role")):
                if known := positions.of([int(member["ref"])]).tolist():
                    marks += known
                elif "lat" in member:
                    marks.append(_position(member))
    tagged = [node for node in nodes if "tags" in node]
    marks += [_position(node) for node in tagged if names_a_start(node["tags"].get("raceway"))]
    return [Way("Start", _table([mark])) for mark in marks]


def osm_ways(elements: Any, path: Path, positions: NodePositions) -> list[Way]:
    """Return the map lines that form race tracks, and any start marks, from OpenStreetMap elements.

    The lines are the ways that are tagged as raceways or that belong to a track's relation. If there are
    none, they are every road, or failing that every way. The nodes among `elements` are added to `positions`.
    """
    try:
        nodes = [each for each in elements if "lat" in each]
        for node in nodes:
            positions.add(node)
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
