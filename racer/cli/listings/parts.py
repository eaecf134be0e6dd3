"""`racer list parts`."""

from racer.catalog.catalog import Catalog
from racer.cli.listings import Row

COLUMNS = ("id", "slot", "description")


def rows(catalog: Catalog) -> list[Row]:
    """Return a row for each part, in order of slot."""
    specs = sorted(catalog.parts.values(), key=lambda spec: (spec.slot, spec.id))
    return [
        {"id": spec.id, "slot": spec.slot, "positions": list(spec.fits), "description": spec.description}
        for spec in specs
    ]
