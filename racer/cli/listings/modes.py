"""`racer list modes`."""

from racer.catalog.catalog import Catalog
from racer.catalog.race_parts import parts_of_slot
from racer.cli.listings import Row
from racer.session.race_types import RACE_TYPES
from racer.vehicle.parts.part_titles import mode_title

COLUMNS = ("id", "name", "description")


def rows(catalog: Catalog) -> list[Row]:
    """Return a row for each race type, and then for each plugin's mode."""
    listed = [
        {"id": each.id, "name": each.title, "description": each.description} for each in RACE_TYPES.values()
    ]
    for spec in parts_of_slot(catalog, "mode").values():
        listed.append({"id": spec.id, "name": mode_title(spec), "description": spec.description})
    return listed
