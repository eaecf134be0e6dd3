"""Reads the ways of OpenStreetMap's own formats: `.osm` XML, and the JSON of the Overpass API."""

import re
from math import nan
from pathlib import Path
from typing import Any

import numpy as np

from racer.files.errors import InputError, quote
from racer.track.importing.file_limits import check_point_count, check_route_count, count_matches
from racer.track.importing.source import Way, check_degrees, names_a_start
from racer.track.importing.xml_elements import each_element

_TRACK_VALUES = (b'"raceway"', b"'raceway'", b'"circuit"', b"'circuit'")
"""The tag values that can mark a race track, in either kind of quotes."""


def read_osm(raw: bytes, path: Path) -> list[Way]:
    """Return the ways in an `.osm` XML file."""
    check_point_count(count_matches(rb" lat=", raw), path)
    check_route_count(_least_routes(raw), path)
    elements: list[dict[str, Any]] = []
    inner: dict[str, list[dict[str, Any]]] = {"nd": [], "tag": [], "member": []}
    member_points: list[dict[str, str]] = []

    def on_element_end(tags: list[str], attributes: dict[str, str], _: str) -> None:
        if tags[2:] == ["member", "nd"]:
            member_points.append(attributes)
        elif tags[2:] == ["member"]:
            inner["member"].append({**attributes, "geometry": member_points.copy()})
            member_points.clear()
        elif len(tags) == 3 and tags[-1] in inner:
            inner[tags[-1]].append(attributes)
        elif len(tags) == 2:
            contents = {
                "type": tags[-1],
                "nodes": [node.get("ref") for node in inner["nd"]],
                "geometry": [node for node in inner["nd"] if "lat" in node],
                "tags": {tag.get("k"): tag.get("v") for tag in inner["tag"]},
                "members": inner["member"],
            }
            if attributes.get("action") != "delete":
                elements.append(attributes | contents)
            inner.update(nd=[], tag=[], member=[])

    each_element(raw, path, on_element_end)
    return osm_ways(elements, path)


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


def _row(point: Any) -> tuple[float, float, float]:
    """Return a node's longitude and latitude, and nan for its unknown height."""
    longitude, latitude = float(point["lon"]), float(point["lat"])
    check_degrees(longitude, latitude)
    return longitude, latitude, nan


def _start_marks(nodes: dict[str, Any], relations: list[Any]) -> list[Way]:
    """Return a way of one point for each node that a relation's role or its own tag marks as a start line."""
    marks = [
        nodes.get(str(member["ref"]), member)
        for relation in relations
        for member in relation["members"]
        if member["type"] == "node" and names_a_start(member.get("role"))
    ]
    marks += [node for node in nodes.values() if names_a_start(node.get("tags", {}).get("raceway"))]
    return [Way("Start", np.array([_row(mark)])) for mark in marks if "lat" in mark]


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
            rows = [_row(point) for point in points if point]
            tags = {str(name): str(value) for name, value in way.get("tags", {}).items()}
            tags |= {"@id": f"way/{key}", "role": roles.get(key, "")}
            name = tags.get("name") or tags["@id"]
            table = np.array(rows).reshape(-1, 3)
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
