"""`racer list levels`."""

from pathlib import Path

from racer.catalog.catalog import Catalog
from racer.catalog.shipped_ids import is_shipped
from racer.cli.listings import Row
from racer.cli.listings.file_rows import file_rows
from racer.track.level_outline import LevelOutline
from racer.track.reversibility import why_not_reversible

COLUMNS = ("id", "name", "kind", ">length_m", "surface", "description")


def rows(catalog: Catalog) -> list[Row]:
    """Return a row for each level that can be read."""
    return list(file_rows(catalog.levels, lambda path: _row(_read(path))))


def _read(path: Path) -> LevelOutline:
    """Read a level, and check it fully unless it came with the game."""
    if is_shipped(path):
        return LevelOutline.read(path)
    from racer.track.level import Level  # It imports shapely, which is slow.

    return Level.read(path)


def _row(level: LevelOutline) -> Row:
    route = level.route
    kind = "open"
    if route:
        kind = "circuit" if route.closed else "stage"
    return {
        "name": level.name,
        "description": level.written.description,
        "kind": kind,
        "closed": kind == "circuit",
        "reversible": not why_not_reversible(level),
        "length_m": round(route.length, 1) if route else 0,
        "surface": level.main_surface,
    }
