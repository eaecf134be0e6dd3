"""Prints the state hashes of some short races. An argument names the folder of a build to run them on."""

import sys
from pathlib import Path

from racer.compiled import ExtensionFinder

TICKS = 480


def main(build: Path | None) -> None:
    """Print the state hashes of two short races, using the build in the folder `build` if one is given."""
    if build:
        sys.meta_path.insert(0, ExtensionFinder(build))
    from racer.catalog.catalog import Catalog
    from racer.catalog.resolve_car import resolve_car
    from racer.sim import Simulation

    catalog = Catalog()
    craft = next(car for car in catalog.cars if resolve_car(catalog, car, "").is_hover)
    driver = next(part.id for part in catalog.parts.values() if part.slot == "driver")
    races = [Simulation(opponents=2), Simulation(car=craft, driver=driver)]
    for race in races:
        race.step(ticks=TICKS)
    print(*(race.state_hash() for race in races))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
