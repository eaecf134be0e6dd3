"""`racer list setups`."""

from racer.catalog.catalog import Catalog
from racer.catalog.saved_setups import saved_setups
from racer.cli.listings import Row
from racer.cli.printing import warn
from racer.files.errors import normalize_filename
from racer.files.faults import Fault

COLUMNS = ("id", "name", "car")


def rows(catalog: Catalog) -> list[Row]:
    """Return a row for each saved setup, and warn of those that cannot be read."""
    saved, errors = saved_setups()
    warn(Fault.caught("a setup", error) for error in errors)
    return [
        {"id": normalize_filename(path.stem), "name": setup.name, "car": setup.car or "", "path": str(path)}
        for path, setup in saved.items()
    ]
