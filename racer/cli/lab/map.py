"""`racer lab map`: prints or plots a part's output over two signals."""

from pathlib import Path

import click

from racer.cli.lab.flags import output_options
from racer.cli.output_paths import GuardedCommand
from racer.cli.plugin_loading import using_catalog
from racer.cli.printing import print_json, print_written
from racer.cli.probe import held_signals, probed_part
from racer.cli.tables import print_table
from racer.files.errors import InputError
from racer.files.output_failures import reporting_write_errors
from racer.lab.part_map import Axis, PartMap, part_map

MAX_PARTS = 4
MAX_PRINTED = 11
"""Maximum number of rows, and of columns, in the printed grid of a part's output over two signals."""


@click.command("map", cls=GuardedCommand)
@click.argument("parts", nargs=-1, required=True, metavar="PART[:PRESET]...")
@click.option(
    "--x",
    "-x",
    default="steer",
    show_default=True,
    metavar="SIGNAL[=LOW:HIGH]",
    help="The signal on the horizontal axis.",
)
@click.option(
    "--y",
    "-y",
    default="pedal",
    show_default=True,
    metavar="SIGNAL[=LOW:HIGH]",
    help="The signal on the vertical axis. pedal combines brake and throttle.",
)
@click.option(
    "--output",
    metavar="NAME",
    help="A field of the part's command, or one of its channels. By default, lock.",
)
@click.option("--at", multiple=True, metavar="SIGNAL=VALUE", help="Hold another signal. The rest are 0.")
@click.option("--set", "sets", multiple=True, metavar="PARAM=VALUE", help="Change a parameter.")
@click.option(
    "--position", metavar="POSITION", help="Where the part is fitted. A differential's default is center."
)
@click.option(
    "--steps", type=click.IntRange(2, 101), default=41, show_default=True, help="Points along each axis."
)
@output_options
def command(
    parts: tuple[str, ...],
    x: str,
    y: str,
    output: str | None,
    at: tuple[str, ...],
    sets: tuple[str, ...],
    position: str | None,
    steps: int,
    plot: Path | None,
    plugins: tuple[Path, ...],
    as_json: bool,
) -> None:
    """Map a part's lock, or any other output, over two signals.

    \b
    racer lab map wrc_active --at speed_kmh=60 --plot lock.png
    racer lab map rx_lsd viscous -x speed_difference -y input_torque --output capacity_nm
    """
    if len(parts) > MAX_PARTS:
        raise InputError(f"up to {MAX_PARTS} parts can be mapped together")
    x_axis = Axis.parse(x, steps)
    y_axis = Axis.parse(y, steps)
    held = held_signals(at)
    maps = []
    with using_catalog(plugins) as catalog:
        for text in parts:
            name, _, preset = text.partition(":")
            configured, fitted_at = probed_part(catalog, name, preset or None, sets, position)
            maps.append(part_map(configured, fitted_at, x_axis, y_axis, held, output))
            # The first part chooses the default output for all the others.
            output = maps[0].output
    held_text = "".join(f", {name} {value:g}" for name, value in held.items())
    if plot:
        from racer.lab.plots import plot_maps

        with reporting_write_errors():
            plot_maps(plot, f"{output} over {x_axis.name} and {y_axis.name}{held_text}", maps)
    if as_json:
        grids = [{"part": grid.label, "values": grid.values} for grid in maps]
        print_json({"x": x_axis._asdict(), "y": y_axis._asdict(), "output": output, "maps": grids})
        return
    for grid in maps:
        _print_map(grid, steps, held_text)
    print_written(plot)


def _print_map(grid: PartMap, steps: int, title_suffix: str) -> None:
    """Print a table of a part's output over two signals, using evenly spaced rows and columns of `grid`.

    `steps` is the number of points that `grid` has along each axis.
    """
    indexes = sorted({round(n * (steps - 1) / (MAX_PRINTED - 1)) for n in range(MAX_PRINTED)})
    columns = [f">{grid.y.name}", *(f">{grid.x.values[column]:.4g}" for column in indexes)]
    rows = []
    for row in reversed(indexes):
        cells = [f"{grid.values[row][column]:.3g}" for column in indexes]
        rows.append([f"{grid.y.values[row]:.4g}", *cells])
    print_table(columns, rows, f"{grid.label}: {grid.output}, with {grid.x.name} across{title_suffix}")
