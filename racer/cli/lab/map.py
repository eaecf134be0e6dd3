"""`racer lab map`: prints or plots a part's output over two signals."""

from pathlib import Path

import click

from racer.cli.lab.flags import output_options
from racer.cli.output_paths import GuardedCommand
from racer.cli.plugin_loading import using_catalog
from racer.cli.printing import print_json, print_table, print_written
from racer.cli.probe import held_signals, probed_part
from racer.files.errors import InputError
from racer.files.output_failures import failing_alone
from racer.lab.part_map import Axis, part_map

MAX_PARTS = 4
MAX_PRINTED = 11


@click.command("map", cls=GuardedCommand)
@click.argument("parts", nargs=-1, required=True, metavar="PART[:PRESET]...")
@click.option("--x", "-x", default="steer", show_default=True, metavar="SIGNAL[=LOW:HIGH]", help="Across.")
@click.option(
    "--y",
    "-y",
    default="pedal",
    show_default=True,
    metavar="SIGNAL[=LOW:HIGH]",
    help="Up. pedal is brake and throttle.",
)
@click.option(
    "--output", metavar="NAME", help="A field of its command, or one of its channels. By default, lock."
)
@click.option("--at", multiple=True, metavar="SIGNAL=VALUE", help="Hold another signal. The rest are 0.")
@click.option("--set", "sets", multiple=True, metavar="PARAM=VALUE", help="Change a parameter.")
@click.option(
    "--position", metavar="POSITION", help="Where it is fitted. A differential's default is center."
)
@click.option("--steps", type=click.IntRange(2, 101), default=41, show_default=True, help="Along each side.")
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
    """A part's lock, or any other output, over two signals.

    \b
    racer lab map wrc_active --at speed_kmh=60 --plot lock.png
    racer lab map rx_lsd viscous -x speed_difference -y input_torque --output capacity_nm
    """
    if len(parts) > MAX_PARTS:
        raise InputError(f"up to {MAX_PARTS} parts can be mapped together")
    axes, held, maps = (Axis.parse(x, steps), Axis.parse(y, steps)), held_signals(at), []
    with using_catalog(plugins) as catalog:
        for name, _, preset in (text.partition(":") for text in parts):
            configured, fitted_at = probed_part(catalog, name, preset or None, sets, position)
            maps.append(part_map(configured, fitted_at, *axes, held, output))
            output = maps[0].output
    holding = "".join(f", {name} {value:g}" for name, value in held.items())
    if plot:
        from racer.lab.plots import plot_maps

        with failing_alone():
            plot_maps(plot, f"{maps[0].output} over {axes[0].name} and {axes[1].name}{holding}", maps)
    if as_json:
        sides = {side: axis._asdict() for side, axis in zip("xy", axes, strict=True)}
        print_json(
            {**sides, "output": maps[0].output, "maps": [{"part": m.label, "values": m.values} for m in maps]}
        )
        return
    picked = sorted({round(n * (steps - 1) / (MAX_PRINTED - 1)) for n in range(MAX_PRINTED)})
    for each in maps:
        rows = (
            [f"{each.y.values[row]:.4g}", *(f"{each.values[row][n]:.3g}" for n in picked)]
            for row in reversed(picked)
        )
        title = f"{each.label}: {each.output}, with {each.x.name} across{holding}"
        print_table((f">{each.y.name}", *(f">{each.x.values[n]:.4g}" for n in picked)), rows, title)
    print_written(plot)
