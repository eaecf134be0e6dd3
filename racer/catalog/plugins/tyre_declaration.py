"""Reads the kinds of tyre that a manifest declares."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator

from racer.catalog.plugins.part_declaration import Id
from racer.files.errors import quote
from racer.files.toml_document import TomlDocument
from racer.vehicle.shipped_tyres import AUTO
from racer.vehicle.tyre_kind import TyreKind, TyreTable


def _tyre_id(name: str) -> str:
    """Validate the id of a kind of tyre.

    The id must not look like a number or a boolean, because `--set car.tyres=ID` would not read it as text.
    """
    if not name[0].isalpha() or name in (AUTO, "true", "false"):
        raise ValueError(f"a tyre's id starts with a letter and is not {AUTO}, true or false: {quote(name)}")
    return name


TyreId = Annotated[Id, AfterValidator(_tyre_id)]


def declared_tyres(document: TomlDocument, tables: Mapping[str, TyreTable]) -> Iterator[TyreKind]:
    """Validate and yield each kind of tyre in a manifest's `tyres` table."""
    for name, table in tables.items():
        for key in table.unused_keys():
            problem = f"only a directional tyre has this, and its base '{table.base}' is round"
            raise document.error(("tyres", name, *key), problem)
        yield TyreKind(name, table, document.path or Path())
