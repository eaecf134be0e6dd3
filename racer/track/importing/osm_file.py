"""Reads the ways of OpenStreetMap's own formats: `.osm` XML, and the JSON of the Overpass API."""

import re
from math import nan
from pathlib import Path
from typing import Any

import numpy as np

from racer.files.errors import InputError, quote
from racer.track.importing.file_limits import check_point_count, check_route_count
from racer.track.importing.source import Way, check_degrees, names_a_start, rows_off_earth
from racer.track.importing.xml_elements import Attributes, StartHandler, each_element
from racer.track.spline import Floats

_ELEMENTS = ("node", "way", "relation")
_TRACK_VALUES = (b'"raceway"', b"'raceway'", b'"circuit"', b"'circuit'")
"""The tag values that can mark a race track, in either kind of quotes."""


class _OsmReader:
    """Turns the elements of an `.osm` file into those of the Overpass API's JSON.

    Its methods are handlers for `each_element`.
    """

    def __init__(self) -> None:
        self.elements: list[dict[str, Any]] = []
        self._latest: dict[str, Any] = {}
        """The node, way or relation that the parser is inside."""
        self._member_points: list[Attributes] = []

    def start_element(self, tags: list[str], attributes: Attributes) -> None:
        if len(tags) != 2:
            return
        if tags[1] == "node":
            self._latest = attributes
        else:
            self._latest = {**attributes, "nodes": [], "geometry": [], "members": []}
        if attributes.get("action") != "delete":
            self.elements.append(self._latest)

    def start_point(self, tags: list[str], attributes: Attributes) -> None:
        if tags[-2] == "way" and len(tags) == 3:
            self._latest["nodes"].append(attributes.get("ref"))
            if "lat" in attributes:
                self._latest["geometry"].append(attributes)
        elif tags[-2] == "member":
            self._member_points.append(attributes)

    def start_member(self, tags: list[str], attributes: Attributes) -> None:
        self._member_points = []
        if tags[1:] == ["relation", "member"]:
            self._latest["members"].append({**attributes, "geometry": self._member_points})

    def start_tag(self, tags: list[str], attributes: Attributes) -> None:
        if len(tags) == 3 and tags[1] in _ELEMENTS:
            if not isinstance(self._latest.get("tags"), dict):
                self._latest["tags"] = {}
            self._latest["tags"][attributes.get("k")] = attributes.get("v")


def read_osm(raw: bytes, path: Path) -> list[Way]:
    """Return the ways in an `.osm` XML file."""
    check_point_count(raw.count(b" lat="), path)
    check_route_count(_least_routes(raw), path)
    reader = _OsmReader()
    on_start: dict[str, StartHandler] = {
        **dict.fromkeys(_ELEMENTS, reader.start_element),
        "nd": reader.start_point,
        "member": reader.start_member,
        "tag": reader.start_tag,
    }
    each_element(raw, path, on_start, {})
    return osm_ways(reader.elements, path)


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


def _table(nodes: list[Any]) -> Floats:
    """Return a row for each node: its longitude and latitude, and nan for its unknown height."""
    table = np.full((len(nodes), 3), nan)
    table[:, 0] = [float(node["lon"]) for node in nodes]
    table[:, 1] = [float(node["lat"]) for node in nodes]
    for row in rows_off_earth(table):
        check_degrees(*table[row, :2])
    return table


def _start_marks(nodes: dict[str, Any], relations: list[Any]) -> list[Way]:
    """Return a way of one point for each node that a relation's role or its own tag marks as a start line."""
    marks = [
        nodes.get(str(member["ref"]), member)
        for relation in relations
        for member in relation["members"]
        if member["type"] == "node" and names_a_start(member.get("role"))
    ]
    tagged = [node for node in nodes.values() if "tags" in node]
    marks += [node for node in tagged if names_a_start(node["tags"].get("raceway"))]
    return [Way("Start", _table([mark])) for mark in marks if "lat" in mark]


def osm_ways(elements: Any, path: Path) -> list[Way]:
    """Return the map lines that form race tracks, and any start marks, from OpenStreetMap elements.

    The lines are the ways that are tagged as raceways or that belong to a track's relation. If there are
    none, they are every road, or failing that every way.
    """
    try:
        nodes = {str(each["id"]): each for each in elements if "lat" in each}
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
        marks = _start_marks(nodes, relations)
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
            points = way.get("geometry") or [nodes.get(str(node)) for node in way.get("nodes", ())]
            table = _table([point for point in points if point])
            tags = {str(name): str(value) for name, value in way.get("tags", {}).items()}
            tags |= {"@id": f"way/{key}", "role": roles.get(key, "")}
            name = tags.get("name") or tags["@id"]
            found.append(
                Way(name, table, False, tags, layouts.get(key, []), is_in_circuit=key in in_circuits)
            )
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        raise InputError("its nodes and ways are not as OpenStreetMap writes them", path) from None
    except InputError as error:
        raise InputError(error.problem, path) from None
    if found and not any(len(way.points) for way in found):
        raise InputError("its ways have no positions; end the Overpass query with `out geom;`", path)
    return found + marks
