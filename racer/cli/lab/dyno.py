"""`racer lab dyno`: prints or plots torque against revs."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from racer.cli.car_flags import car_options
from racer.cli.lab.flags import output_options, using_test_car
from racer.cli.output_paths import GuardedCommand
from racer.cli.printing import print_json, print_written
from racer.cli.tables import print_table
from racer.files.csv_table import parse_number
from racer.files.errors import InputError, quote
from racer.files.output_failures import reporting_write_errors
from racer.lab.dyno import DynoRun, engine_runs, motor_runs

MAX_PEDALS = 11
MAX_VARIANTS = 8
PRINT_EVERY = 4
"""The step between the measured points that are printed: 4 puts every fourth point in the table."""


def _parse_pedals(text: str) -> list[float]:
    problem = f"expected up to {MAX_PEDALS} positions from 0 to 1, such as 0.25,0.5,1, not {quote(text)}"
    separator = ";" if ";" in text else ","
    try:
        pedals = list(dict.fromkeys(parse_number(piece) for piece in text.split(separator)))
    except InputError:
        pedals = []
    if not 0 < len(pedals) <= MAX_PEDALS or not all(0 <= pedal <= 1 for pedal in pedals):
        raise InputError(problem, key="--pedals")
    return pedals


@click.command("dyno", cls=GuardedCommand)
@click.argument("variants", nargs=-1, metavar="[VARIANT]...")
@car_options
@click.option(
    "--pedals", default="0.25,0.5,0.75,1", show_default=True, help="The pedal positions to measure at."
)
@click.option(
    "--motors", is_flag=True, help="Measure the motors, at the wheels. The default for a car with no engine."
)
@output_options
def command(
    variants: tuple[str, ...], pedals: str, motors: bool, plot: Path | None, as_json: bool, **flags: Any
) -> None:
    """Measure steady torque against revs, at several pedal positions. Variants are as for `compare`.

    \b
    racer lab dyno airflow linear airflow:aggressive --plot maps.png
    """
    positions = _parse_pedals(pedals)
    if len(variants) > MAX_VARIANTS:
        raise InputError(f"up to {MAX_VARIANTS} variants can be compared")
    with using_test_car(flags) as test_car:
        test_cars = [test_car.variant(text) for text in dict.fromkeys(variants)] or [test_car]
        spec = test_car.resolve_spec("tarmac")
        motors = motors or (spec.has_motor and "engine" not in spec.parts)
        measure = motor_runs if motors else engine_runs
        runs_by_variant = [measure(variant, positions) for variant in test_cars]
    all_runs = [run for runs in runs_by_variant for run in runs]
    if plot:
        from racer.lab.plots import plot_dyno

        title = f"Dyno: {spec.name}"
        if motors:
            title += ", its motors at the wheels"
        with reporting_write_errors():
            plot_dyno(plot, title, all_runs)
    if as_json:
        print_json({"pulls": [asdict(run) | {"power_kw": run.power_kw} for run in all_runs]})
        return
    for runs in runs_by_variant:
        _print_runs(runs, "Nm at the wheels" if motors else "Nm")
    print_written(plot)


def _print_runs(runs: Sequence[DynoRun], unit: str) -> None:
    """Print one variant's torque against revs, with a column for each pedal position."""
    top = max(runs, key=lambda run: run.pedal)
    peak_nm, peak_nm_rpm = max(zip(top.torque_nm, top.rpm, strict=True))
    peak_kw, peak_kw_rpm = max(zip(top.power_kw, top.rpm, strict=True))
    peaks = f"{peak_nm:.0f} Nm at {peak_nm_rpm:.0f} rpm, {peak_kw:.0f} kW at {peak_kw_rpm:.0f}"
    rows = []
    for index in range(0, len(top.rpm), PRINT_EVERY):
        torques = [f"{run.torque_nm[index]:.0f}" for run in runs]
        rows.append([f"{top.rpm[index]:.0f}", *torques])
    columns = [">rpm", *(f">{100 * run.pedal:g}%" for run in runs)]
    print_table(columns, rows, f"{top.label}: {unit} by pedal. Most: {peaks}")
