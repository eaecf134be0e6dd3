"""The car that the lab tests, described as plain data that can be sent to another process."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from racer.catalog.car_variant import CarVariant
from racer.catalog.catalog import Catalog
from racer.catalog.resolve_car import resolve_car
from racer.vehicle.car_spec import CarSpec


@cache
def catalog_of(plugins: tuple[Path, ...], shipped_only: bool) -> Catalog:
    """Return the catalog for these plugin paths. It is loaded once in each process."""
    return Catalog(plugins, shipped_only)


@dataclass(frozen=True)
class CarUnderTest(CarVariant):
    """A car for the lab to test, with the plugins that supply its parts."""

    plugins: tuple[Path, ...] = ()
    shipped_only: bool = False

    @property
    def catalog(self) -> Catalog:
        """The catalog in which the car and its parts are looked up."""
        return catalog_of(self.plugins, self.shipped_only)

    def resolve_spec(self, surface: str) -> CarSpec:
        """Return the car's spec, with its setups applied, for a level whose main surface is `surface`."""
        return resolve_car(self.catalog, self.car, surface, self.setups)

    def variant(self, text: str) -> "CarUnderTest":
        """Return a copy of this car with the changes in `text`. See `CarVariant.with_changes`."""
        return self.with_changes(self.catalog, text)
