"""`racer lab dyno`: prints or plots torque against revs."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from racer.cli.car_flags import car_options
from racer.cli.lab.flags import output_options, using_test_car
from racer.cli.output_paths import GuardedCommand
from racer.cli.printing import print_json, print_table, print_written
from racer.files.csv_table import parse_number
from racer.files.errors import InputError, quote
from racer.files.output_failures import failing_alone
from racer.lab.dyno import engine_runs, motor_runs

MAX_PEDALS, MAX_VARIANTS = 11, 8
ROWS_APART = 4


def _pedals(text: str) -> list[float]:
    problem = f"expected up to {MAX_PEDALS} positions from 0 to 1, such as 0.25,0.5,1, not {quote(text)}"
    try:
        pedals = list(dict.fromkeys(map(parse_number, text.split(";" if ";" in text else ","))))
    except InputError:
        pedals = []
    if not 0 < len(pedals) <= MAX_PEDALS or not all(0 <= pedal <= 1 for pedal in pedals):
        raise InputError(problem, key="--pedals")
    return pedals


@click.command("dyno", cls=GuardedCommand)
@click.argument("variants", nargs=-1, metavar="[VARIANT]...")
@car_options
@click.option("--pedals", default="0.25,0.5,0.75,1", show_default=True, help="The positions to hold.")
@click.option(
    "--motors", is_flag=True, help="Measure the motors, at the wheels. It is the default with no engine."
)
@output_options
def command(
    variants: tuple[str, ...], pedals: str, motors: bool, plot: Path | None, as_json: bool, **flags: Any
) -> None:
    """Settled torque against revs, at several pedal positions. Variants are as for `compare`.

    \b
    racer lab dyno airflow linear airflow:aggressive --plot maps.png
    """
    positions = _pedals(pedals)
    if len(variants) > MAX_VARIANTS:
        raise InputError(f"up to {MAX_VARIANTS} can be overlaid")
    with using_test_car(flags) as test_car:
        test_cars = [test_car.variant(text) for text in dict.fromkeys(variants)] or [test_car]
        spec = test_car.resolve_spec("tarmac")
        motors = motors or (spec.has_motor and "engine" not in spec.parts)
        found = [(motor_runs if motors else engine_runs)(each, positions) for each in test_cars]
        title = f"Dyno: {spec.name}" + ", its motors at the wheels" * motors
    every = [run for own in found for run in own]
    if plot:
        from racer.lab.plots import plot_dyno

        with failing_alone():
            plot_dyno(plot, title, every)
    if as_json:
        print_json({"pulls": [asdict(run) | {"power_kw": run.power_kw} for run in every]})
        return
    for own in found:
        top = max(own, key=lambda run: run.pedal)
        nm, kw = (max(zip(values, top.rpm, strict=True)) for values in (top.torque_nm, top.power_kw))
        heading = (
            f"{top.label}: Nm{' at the wheels' * motors} by pedal. Most: {nm[0]:.0f} Nm at {nm[1]:.0f} rpm"
        )
        heading += f", {kw[0]:.0f} kW at {kw[1]:.0f}"
        rows = (
            [f"{top.rpm[n]:.0f}", *(f"{run.torque_nm[n]:.0f}" for run in own)]
            for n in range(0, len(top.rpm), ROWS_APART)
        )
        print_table((">rpm", *(f">{100 * run.pedal:g}%" for run in own)), rows, heading)
    print_written(plot)
