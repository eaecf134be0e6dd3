"""`racer list cars`."""

from pathlib import Path

from racer.catalog.catalog import Catalog
from racer.catalog.resolve_car import resolve_car
from racer.cli.listings import Row
from racer.cli.listings.file_rows import file_rows

COLUMNS = ("id", "name", "description")


def rows(catalog: Catalog) -> list[Row]:
    """Return a row for each car that can be read."""
    return list(file_rows(catalog.cars, lambda path: _car(catalog, path)))


def _car(catalog: Catalog, path: Path) -> Row:
    spec = resolve_car(catalog, path, "")
    parts = {position: configured.spec.id for position, configured in spec.parts.items()}
    return {"name": spec.name, "description": spec.description, "parts": parts}
