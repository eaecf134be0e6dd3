"""`racer list levels`."""

from pathlib import Path

from racer.catalog.catalog import Catalog
from racer.cli.listings import Row
from racer.cli.listings.file_rows import file_rows
from racer.track.level import Level
from racer.track.reversed_level import why_not_reversible

COLUMNS = ("id", "name", "kind", ">length_m", "surface", "description")


def rows(catalog: Catalog) -> list[Row]:
    """Return a row for each level that can be read."""
    return list(file_rows(catalog.levels, _level))


def _level(path: Path) -> Row:
    level = Level.read(path)
    route = level.route
    kind = "open"
    if route:
        kind = "circuit" if route.closed else "stage"
    return {
        "name": level.name,
        "description": level.file.description,
        "kind": kind,
        "closed": kind == "circuit",
        "reversible": not why_not_reversible(level),
        "length_m": round(route.length, 1) if route else 0,
        "surface": level.main_surface,
    }
