"""The flags that the lab's commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from racer.cli.car_flags import car_options, chosen_car
from racer.cli.common_flags import json_option, option_group, plugins_option
from racer.cli.output_paths import OUTPUT
from racer.cli.plugin_loading import plugins_muted
from racer.cli.printing import warn
from racer.files.errors import InputError
from racer.lab.car_under_test import CarUnderTest, catalog_of
from racer.lab.experiment import MANOEUVRES, Experiment
from racer.lab.manoeuvres.conditions import DRIVERS, Conditions
from racer.lab.optional_deps import require_library
from racer.race.assists import presets

PLOT_KINDS = (".png", ".svg", ".pdf", ".jpg", ".jpeg")
MANOEUVRE_HELP = "\b\nManoeuvres:\n" + "\n".join(
    f"  {name:15} {each.description}" for name, each in MANOEUVRES.items()
)


def _checked_plot(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    if path:
        require_library("matplotlib", "--plot")
        if path.suffix.lower() not in PLOT_KINDS:
            raise InputError(f"a plot's name must end in one of {', '.join(PLOT_KINDS)}", path)
    return path


output_options = option_group(
    click.option(
        "--plot",
        type=OUTPUT,
        metavar="F.png",
        callback=_checked_plot,
        help="Plot the result. SVG and PDF work too.",
    ),
    plugins_option,
    json_option,
)
experiment_options = option_group(
    car_options,
    click.option(
        "--surface", metavar="NAME", help="The ground. By default tarmac, or for a lap the level's own."
    ),
    click.option(
        "--speed", "--speed-kmh", "speed_kmh", type=float, metavar="KMH", help="The starting speed."
    ),
    click.option("--pedal", type=float, metavar="-1..1", help="Throttle, or below 0 the brake."),
    click.option(
        "--steer", "--steer-deg", "steer_deg", type=float, metavar="DEG", help="The angle of the road wheels."
    ),
    click.option(
        "--radius", "--radius-m", "radius_m", type=float, metavar="M", help="The radius of the circle."
    ),
    click.option("--low-surface", metavar="NAME", help="The surface under the left wheels."),
    click.option(
        "--assists", metavar="|".join(presets()), help="The test driver's assists. By default, none."
    ),
    click.option("--level", metavar="ID|FILE", help="For a lap: the level."),
    click.option("--reverse", is_flag=True, default=None, help="For a lap: drive the level backwards."),
    click.option(
        "--driver",
        metavar="|".join([*DRIVERS, "ID"]),
        help="For a lap: who drives. ID is a plugin's driver. By default, rally.",
    ),
    click.option(
        "--mode", metavar="ID[:PRESET]", help="For a lap: a plugin's game mode, whose score is a metric."
    ),
    click.option(
        "--seed",
        type=click.IntRange(0, 10**9),
        help="Seed 0 is exact. Other seeds vary the grip, speed and driver.",
    ),
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(1, 256), help="The number of processes. By default, one for each core."
)
seeds_option = click.option(
    "--seeds", type=click.IntRange(1, 200), help="Run on this many seeds, and report the spread."
)


@contextmanager
def using_test_car(flags: dict[str, Any]) -> Iterator[CarUnderTest]:
    """Yield the car to test, as chosen by a lab command's `flags`.

    Inside the `with` block, standard output goes to standard error, so that plugins cannot corrupt the
    command's output.
    """
    with plugins_muted():
        catalog_of.cache_clear()
        plugins = tuple(path.resolve() for path in flags["plugins"])
        catalog = catalog_of(plugins, False)
        warn(catalog.faults)
        car, setups = chosen_car(catalog, flags["car"], flags["setup"], flags["fits"], flags["sets"])
        changes = [flags["setup"]] if flags["setup"] else []
        changes += [*flags["fits"], *flags["sets"]]
        label = " + ".join(changes) or "stock"
        yield CarUnderTest(car, tuple(setups), label, plugins)


def experiment_of(name: str, test_car: CarUnderTest, flags: dict[str, Any]) -> Experiment:
    """Return an experiment that drives the manoeuvre `name` under the conditions in a command's `flags`."""
    try:
        return Experiment.of(name, test_car, {key: flags[key] for key in Conditions.model_fields})
    except InputError as error:
        if error.file is None and error.key in Conditions.model_fields:
            raise InputError(error.problem, key=f"--{error.key.replace('_', '-')}") from None
        raise
