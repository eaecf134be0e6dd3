"""Variants: a car and changes to it, written as text such as `wrc+center=my_diff`."""

import os
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from racer.api.hints import did_you_mean
from racer.catalog.catalog import Catalog
from racer.catalog.document_kind import kind_of
from racer.catalog.resolve_car import resolve_car
from racer.catalog.saved_setups import setup_path
from racer.catalog.setup_file import SetupFile, flags_setup
from racer.catalog.shipped_ids import SHIPPED_PREFIX, can_take_id
from racer.files.errors import InputError, UnknownNameError, quote
from racer.files.input_warnings import warn_once
from racer.files.toml_document import TomlDocument

STOCK = "stock"
_CHANGE_SEPARATOR = re.compile(r"\s*\+\s*(?=[^\d\s])")
"""Pattern for a `+` that separates two changes in a variant's text.

A `+` before a digit is not matched, because it belongs to a number.
"""
_FOLDERS = re.compile(r"[^+=]*[/\\]")


def short_label(text: str) -> str:
    """Return a variant's text without the folders of any files that it names."""
    return _FOLDERS.sub("", text)


@dataclass(frozen=True)
class CarVariant:
    """A car, given by id or path, with setups that are applied in order."""

    car: str
    setups: tuple[TomlDocument, ...] = ()
    label: str = STOCK
    driver: str | None = field(default=None, kw_only=True)
    """A plugin's driver for this car, as `ID[:PRESET]`, or None to leave the choice to the race or test."""

    def with_setup(self, setup: TomlDocument) -> Self:
        """Return a copy of this car with `setup` applied after its other setups."""
        return replace(self, setups=(*self.setups, setup))

    def with_changes(self, catalog: Catalog, text: str) -> Self:
        """Return a copy of this car with the changes in `text`, which are joined by `+`.

        A change is `stock`, a part, a car, a setup, `POSITION=PART` or `POSITION.PARAM=VALUE`.
        """
        changes = [text] if os.path.lexists(text) else _CHANGE_SEPARATOR.split(text.strip())
        variant = replace(self, label=text)
        for change in changes:
            variant = variant._changed(catalog, change)
        return variant

    def _changed(self, catalog: Catalog, change: str) -> Self:
        if not change:
            raise InputError("a change is missing; name a car, a part or a setup")
        name, equals, value = map(str.strip, change.partition("="))
        part = name.partition(":")[0].lower()
        if name.lower() == STOCK and not equals:
            return replace(self, setups=())
        if equals and name.lower() == "car":
            return replace(self, car=value)
        if equals and name.lower() == "driver":
            return replace(self, driver=value)
        if equals and not os.path.lexists(change):
            return self.with_setup(flags_setup(sets=[change]) if "." in name else flags_setup(fits=[change]))
        spec = catalog.find_part(part)
        car = catalog.find_car(part)
        if spec and car and can_take_id(car, spec.source):
            warn_once((part, car), f"'{part}' means the car {car}; the part is '{SHIPPED_PREFIX}{part}'")
            return replace(self, car=part)
        if spec:
            if spec.slot == "driver":
                return replace(self, driver=change)
            return self.with_setup(flags_setup([f"{spec.fits[0]}={change}"]))
        if car:
            return replace(self, car=part)
        try:
            path = setup_path(change, self.car if self.car.lower() in catalog.cars else None)
        except UnknownNameError as error:
            if hint := did_you_mean(part, [*catalog.parts, *catalog.cars]):
                raise InputError(f"{quote(change)} is not a part or a car{hint}") from None
            raise InputError(f"{error.problem} (it is not a part or a car either)") from None
        return self._with_file(catalog, path)

    def _with_file(self, catalog: Catalog, path: Path) -> Self:
        """Return a copy of this car changed by the TOML file at `path`.

        A car file replaces the car. A setup file is applied after the other setups.
        """
        document = TomlDocument.read(path)
        if kind_of(document) == "car":
            try:
                resolve_car(catalog, path, "tarmac")
                return replace(self, car=str(path.absolute()))
            except InputError:
                # A setup that swaps the engine and the gearbox looks like a car, but cannot run by itself.
                if not {key.lower() for key in document.data} <= SetupFile.model_fields.keys():
                    raise
        return self.with_setup(document)
