"""Reads the ways of OpenStreetMap's own formats: `.osm` XML, and the JSON of the Overpass API."""

from math import nan
from pathlib import Path
from typing import Any

import numpy as np

from racer.files.errors import InputError
from racer.track.importing.source import Way, check_degrees, check_route_count
from racer.track.importing.xml_elements import each_element


def read_osm(text: str, path: Path) -> list[Way]:
    """Return the ways in the text of an `.osm` XML file."""
    elements: list[dict[str, Any]] = []
    inner: dict[str, list[dict[str, Any]]] = {"nd": [], "tag": [], "member": []}

    def on_element_end(tags: list[str], attributes: dict[str, str], _: str) -> None:
        if len(tags) == 3 and tags[-1] in inner:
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

    each_element(text, path, on_element_end)
    return osm_ways(elements, path)


def osm_ways(elements: Any, path: Path) -> list[Way]:
    """Return the map lines that form race tracks, from a list of OpenStreetMap elements.

    These are the ways that are tagged as raceways or that belong to a circuit relation. If there are none,
    return every road, or failing that every way.
    """
    try:
        nodes = {str(each["id"]): each for each in elements if "lat" in each}
        ways = {str(each["id"]): each for each in elements if each.get("nodes") or each.get("geometry")}
        layouts: dict[str, list[str]] = {}
        roles: dict[str, str] = {}
        for relation in (each for each in elements if each.get("members")):
            tags = relation.get("tags", {})
            is_circuit = tags.get("type") == "circuit" or tags.get("route") == "raceway"
            for member in relation["members"]:
                if is_circuit and member["type"] == "way":
                    key = str(member["ref"])
                    ways.setdefault(key, member)
                    layouts.setdefault(key, []).append(str(tags.get("name", "")))
                    roles[key] = str(member.get("role", ""))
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
            rows = [(float(point["lon"]), float(point["lat"]), nan) for point in points if point]
            for longitude, latitude, _ in rows:
                check_degrees(longitude, latitude)
            tags = {str(name): str(value) for name, value in way.get("tags", {}).items()}
            tags |= {"@id": f"way/{key}", "role": roles.get(key, "")}
            name = tags.get("name") or tags["@id"]
            found.append(Way(name, np.array(rows).reshape(-1, 3), False, tags, layouts.get(key, [])))
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        raise InputError("its nodes and ways are not as OpenStreetMap writes them", path) from None
    except InputError as error:
        raise InputError(error.problem, path) from None
    if found and not any(len(way.points) for way in found):
        raise InputError("its ways have no positions; end the Overpass query with `out geom;`", path)
    return found
