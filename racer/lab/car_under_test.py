"""The car that the lab tests, described as plain data that can be sent to another process."""

import os
import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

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
from racer.vehicle.car_spec import CarSpec

STOCK = "stock"
_CHANGE_SEPARATOR = re.compile(r"\s*\+\s*(?=[^\d\s])")
"""Pattern for a `+` that separates two changes in the text given to `CarUnderTest.variant`.

A `+` before a digit is not matched, because it belongs to a number.
"""


@cache
def catalog_of(plugins: tuple[Path, ...], shipped_only: bool) -> Catalog:
    """Return the catalog for these plugin paths. It is loaded once in each process."""
    return Catalog(plugins, shipped_only)


@dataclass(frozen=True)
class CarUnderTest:
    """A car for the lab to test, given by id or path, with setups that are applied in order."""

    car: str
    setups: tuple[TomlDocument, ...] = ()
    label: str = STOCK
    plugins: tuple[Path, ...] = ()
    shipped_only: bool = False
    driver: str | None = None
    """The driver for this car, which overrides the driver in the test conditions."""

    @property
    def catalog(self) -> Catalog:
        """The catalog in which the car and its parts are looked up."""
        return catalog_of(self.plugins, self.shipped_only)

    def resolve_spec(self, surface: str) -> CarSpec:
        """Return the car's spec, with its setups applied, for a level whose main surface is `surface`."""
        return resolve_car(self.catalog, self.car, surface, self.setups)

    def with_setup(self, setup: TomlDocument) -> "CarUnderTest":
        """Return a copy of this car with `setup` applied after its other setups."""
        return replace(self, setups=(*self.setups, setup))

    def variant(self, text: str) -> "CarUnderTest":
        """Return a copy of this car with the changes in `text`, which are joined by `+`.

        A change is `stock`, a part, a car, a setup, `POSITION=PART` or `POSITION.PARAM=VALUE`.
        """
        changes = [text] if os.path.lexists(text) else _CHANGE_SEPARATOR.split(text.strip())
        test_car = replace(self, label=text)
        for change in changes:
            test_car = test_car._changed(change)
        return test_car

    def _changed(self, change: str) -> "CarUnderTest":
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
        spec = self.catalog.find_part(part)
        car = self.catalog.find_car(part)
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
            path = setup_path(change, self.car if self.car.lower() in self.catalog.cars else None)
        except UnknownNameError as error:
            if hint := did_you_mean(part, [*self.catalog.parts, *self.catalog.cars]):
                raise InputError(f"{quote(change)} is not a part or a car{hint}") from None
            raise InputError(f"{error.problem} (it is not a part or a car either)") from None
        return self._with_file(path)

    def _with_file(self, path: Path) -> "CarUnderTest":
        """Return a copy of this car changed by the TOML file at `path`.

        A car file replaces the car. A setup file is applied after the other setups.
        """
        document = TomlDocument.read(path)
        if kind_of(document) == "car":
            try:
                resolve_car(self.catalog, path, "tarmac")
                return replace(self, car=str(path.absolute()))
            except InputError:
                # A setup that swaps the engine and the gearbox looks like a car, but cannot run by itself.
                if not {key.lower() for key in document.data} <= SetupFile.model_fields.keys():
                    raise
        return self.with_setup(document)
