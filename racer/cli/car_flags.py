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
    click.option(
        "--set",
        "sets",
        multiple=True,
        metavar="POSITION.PARAM=VALUE",
        help="Change a parameter. car.KEY=VALUE changes the car itself.",
    ),
)
car_options = option_group(
    click.option("--car", metavar="ID|FILE", help="The car to drive."),
    fit_and_set_options,
    click.option("--setup", metavar="NAME|FILE", help="Apply a setup, before --fit and --set."),
)


def chosen_car(
    catalog: Catalog, car: str | None, setup: str | None, fits: Sequence[str], sets: Sequence[str]
) -> tuple[str, list[TomlDocument]]:
    """Return the id or path of the car that the flags choose, and the setups to apply to it.

    With no `car`, use the car that the setup names, or else the default car.
    """
    setups = []
    if setup:
        car_id = car if car in catalog.cars else None
        document = TomlDocument.read(setup_path(setup, car_id))
        setups.append(document)
        if car is None:
            car = document.parse(SetupFile).car
            # Look the car up here, so that an unknown id is reported at its line in the setup.
            with document.at("car"):
                catalog.car_path(car or catalog.default_car)
    setups.append(flags_setup(fits, sets))
    return car or catalog.default_car, setups
