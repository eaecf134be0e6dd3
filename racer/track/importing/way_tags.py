"""Reads what a map line's name and tags say about it: whether it is a side road, and its direction."""

import re

from racer.track.importing.source import Way

_SIDE_ROAD_NAME = re.compile(
    r"(?<![a-z])(pit[\W_]?(lane|road|entry|exit|in\b|out\b)|^(pits?|box(e[ns])?|stands)$|pits?straat"
    r"|boxen(gasse|ein|aus)"
    r"|(voie|entr.e|sortie) des stands|(corsia|ingresso|uscita) (dei )?box|(calle|entrada|salida) \w+ boxes"
    r"|long[\W_]?lap|penalty|escape|run[\W_]?off|service road|access road)|ピット",
    re.IGNORECASE,
)
_DESCRIPTION_TAGS = ("raceway", "service", "role", "name:en", "description")
_NON_ROAD_TAGS = {"barrier", "building", "landuse", "natural", "power", "railway", "waterway"}
_ONE_WAY = {"yes": 1, "true": 1, "1": 1, "-1": -1, "reverse": -1}
_ROLE_DIRECTIONS = {"forward": 1, "backward": -1}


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


def direction(way: Way) -> int:
    """Return 1 if a map line is driven as it was drawn, -1 if it is driven the other way, or 0 if unknown.

    A role in the circuit's relation beats a one-way tag, which on a street describes everyday traffic.
    """
    role = way.tags.get("role", "").lower()
    return _ROLE_DIRECTIONS.get(role) or _ONE_WAY.get(way.tags.get("oneway", "").lower(), 0)
