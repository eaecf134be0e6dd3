"""`racer list tyres`."""

from racer.catalog.catalog import Catalog
from racer.cli.listings import Row
from racer.track.surfaces import surfaces

COLUMNS = ("id", "model", "plugin", "description")


def rows(catalog: Catalog) -> list[Row]:
    """Return a row for each kind of tyre."""
    owners = {plugin.folder: plugin.id for plugin in catalog.found}
    return [
        {
            "id": tyre.id,
            "model": tyre.table.model,
            "plugin": owners.get(tyre.source.parent, ""),
            "description": tyre.table.description,
            "peak": {name: grip.peak for name, grip in zip(surfaces(), tyre.grips(), strict=True)},
        }
        for tyre in catalog.tyres.values()
    ]
