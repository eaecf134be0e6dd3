"""The opponents' cars, each chosen as a car or as a variant such as `wrc+center=my_diff`."""

from pathlib import Path
from typing import NamedTuple

from racer.catalog.car_variant import CarVariant
from racer.catalog.catalog import Catalog
from racer.catalog.resolve_car import resolve_car
from racer.files.errors import InputError, quote
from racer.vehicle.car_spec import CarSpec


class RivalCar(NamedTuple):
    """The car of one or more opponents."""

    spec: CarSpec
    variant: str | None = None
    """The variant as the user wrote it, or None if they named only a car."""
    files: tuple[Path, ...] = ()
    """The car and setup files that the car was read from."""


def resolve_rival(catalog: Catalog, text: str, players_car: str, surface: str) -> RivalCar:
    """Return the car that `text` describes, on a level whose main surface is `surface`.

    Changes apply to a stock `players_car`, unless `text` names another car. A bad `text` raises `InputError`.
    """
    try:
        # A car's id alone means the car, even if a part has the same id.
        if catalog.find_car(text):
            variant = CarVariant(text)
        else:
            variant = CarVariant(players_car).with_changes(catalog, text)
        if variant.driver:
            raise InputError("the game's AI drives the opponents, so a variant cannot choose their driver")
        spec = resolve_car(catalog, variant.car, surface, variant.setups)
    except InputError as error:
        if error.file:
            raise
        raise InputError(error.problem, key=f"rival {quote(text)}") from None
    car_file = catalog.car_path(variant.car)
    setup_files = [setup.path for setup in variant.setups if setup.path]
    is_changed = bool(variant.setups)
    return RivalCar(spec, text.strip() if is_changed else None, (car_file, *setup_files))
