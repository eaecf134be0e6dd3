"""The flags that choose and change the car, which `race` and `lab` share."""

from collections.abc import Sequence

import click

from racer.catalog.catalog import Catalog
from racer.catalog.saved_setups import setup_path
from racer.catalog.setup_file import SetupFile, flags_setup
from racer.cli.common_flags import option_group
from racer.files.toml_document import TomlDocument

fit_and_set_options = option_group(
    click.option("--fit", "fits", multiple=True, metavar="POSITION=PART[:PRESET]", help="Swap a part."),
    click.option("--set", "sets", multiple=True, metavar="POSITION.PARAM=VALUE", help="Or car.KEY=VALUE."),
)
car_options = option_group(
    click.option("--car", metavar="ID|FILE", help="The car."),
    fit_and_set_options,
    click.option("--setup", metavar="NAME|FILE", help="Apply a setup, before --fit and --set."),
)


def chosen_car(
    catalog: Catalog, car: str | None, setup: str | None, fits: Sequence[str], sets: Sequence[str]
) -> tuple[str, list[TomlDocument]]:
    """The car's id or path, which a setup may supply, and the setups to apply to it."""
    setups = [TomlDocument.read(setup_path(setup, car if car in catalog.cars else None))] if setup else []
    if car is None and setups:
        car = setups[0].parse(SetupFile).car
        with setups[0].at("car"):
            catalog.car_path(car or catalog.default_car)
    return car or catalog.default_car, [*setups, flags_setup(fits, sets)]
