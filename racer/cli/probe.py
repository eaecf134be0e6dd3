"""`racer probe`: prints a part's output for given signals."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import click

from racer.api import POSITIONS, CarFacts, Signals
from racer.api.specs import RACE_SLOTS
from racer.catalog.catalog import Catalog
from racer.catalog.probe import SIGNAL_NAMES, make_signals, outputs, settle, signal_named
from racer.catalog.probe_telemetry import is_telemetry, probe_telemetry
from racer.catalog.resolve_car import check_fits, configure_part, resolve_car
from racer.catalog.setup_file import position_named, split_flag, typed_value
from racer.cli.common_flags import FILE, json_option, plugins_option
from racer.cli.output_paths import GuardedCommand
from racer.cli.plugin_loading import using_catalog
from racer.cli.printing import print_json, print_table, shown
from racer.files.csv_table import parse_csv, parse_typed_number
from racer.files.errors import InputError, printable
from racer.files.text import read_text
from racer.vehicle.car_spec import ConfiguredPart

MAX_ROWS = 20_000


@click.command("probe", cls=GuardedCommand)
@click.argument("part")
@click.option("--preset", metavar="NAME", help="Start from one of its presets.")
@click.option("--set", "sets", multiple=True, metavar="PARAM=VALUE", help="Change a parameter.")
@click.option(
    "--at", multiple=True, metavar="SIGNAL=VALUE", help="Give a signal. Others are 0, but max_rpm is 8000."
)
@click.option(
    "--inputs", type=FILE, metavar="F.csv", help="Probe each row of telemetry, or of a table of signals."
)
@click.option(
    "--position", metavar="POSITION", help="Where it is fitted. A differential's default is center."
)
@click.option("--car", metavar="ID|FILE", help="The car whose mass and size the part reads.")
@plugins_option
@json_option
def command(
    part: str,
    preset: str | None,
    sets: tuple[str, ...],
    at: tuple[str, ...],
    inputs: Path | None,
    position: str | None,
    car: str | None,
    plugins: tuple[Path, ...],
    as_json: bool,
) -> None:
    """Print a fresh part's output after 1 s of the given signals."""
    with using_catalog(plugins) as catalog:
        configured, position = probed_part(catalog, part, preset, sets, position)
        facts = resolve_car(catalog, car, "tarmac").facts if car else CarFacts()
        fixed = held_signals(at)
        cases = [(fixed, make_signals(fixed))]
        recorded = inputs is not None and is_telemetry(inputs)
        if inputs and recorded:
            results = probe_telemetry(inputs, configured, position or configured.spec.fits[0], facts, fixed)
        else:
            cases = _read_cases(inputs, fixed) if inputs else cases
            results = [outputs(settle(configured, signals, position, facts)) for _, signals in cases]
    if as_json:
        print_json(results)
    elif recorded:
        _print_rows(results)
    elif inputs:
        changing = [key for key in results[0] if any(result[key] != results[0][key] for result in results)]
        keys = list(dict.fromkeys([next(iter(results[0])), *changing]))
        rows = (
            [*given.values(), *(result[key] for key in keys)]
            for (given, _), result in zip(cases, results, strict=True)
        )
        print_table(
            [f">{name}" for name in (*cases[0][0], *keys)], ([shown(cell) for cell in row] for row in rows)
        )
    else:
        print_table(("Output", "Value"), ((name, shown(value)) for name, value in results[0].items()))


def _print_rows(results: Sequence[Mapping[str, Any]]) -> None:
    """Print the time, the locks and the outputs that change. `print_table` takes too long over a lap."""
    columns = []
    for key in results[0]:
        cells = [printable(shown(result.get(key))) for result in results]
        if key in ("time", "recorded_lock", "lock") or len(set(cells)) > 1:
            width = max(map(len, (key, *cells)))
            columns.append([cell.rjust(width) for cell in (key, *cells)])
    click.echo("\n".join("  ".join(row) for row in zip(*columns, strict=True)))
    if gaps := [
        abs(row["lock"] - row["recorded_lock"]) for row in results if {"lock", "recorded_lock"} <= set(row)
    ]:
        click.echo(f"Difference from the recorded lock: mean {fmean(gaps):.4f}, maximum {max(gaps):.4f}")


def probed_part(
    catalog: Catalog, part: str, preset: str | None, sets: Sequence[str], position: str | None
) -> tuple[ConfiguredPart, str | None]:
    """The part as the flags configure it, and the position that they name."""
    spec = catalog.part(part)
    if spec.slot in RACE_SLOTS:
        raise InputError(f"a {spec.slot} reads no signals; run it with `racer race --{spec.slot} {spec.id}`")
    if position is not None:
        position = position_named(position)
        check_fits(spec, position)
    changes = (split_flag("--set", text, "PARAM=VALUE") for text in sets)
    return configure_part(
        spec, preset, {name.rpartition(".")[2]: typed_value(value) for name, value in changes}
    ), position


def held_signals(at: Sequence[str]) -> dict[str, float]:
    """The signal values that `--at` gives."""
    pairs = (split_flag("--at", text, "SIGNAL=VALUE") for text in at)
    return {signal_named(name): parse_typed_number(value) for name, value in pairs}


def _read_cases(path: Path, fixed: dict[str, float]) -> list[tuple[dict[str, float], Signals]]:
    table = parse_csv(read_text(path), path)
    if not table.header:
        raise InputError(
            "a header must name the signal of each column, such as throttle,steer", path, table.header_line
        )
    rows = table.numbers(columns := table.numeric_columns())
    if len(rows) > MAX_ROWS:
        raise InputError(f"it has {len(rows)} rows, over the limit of {MAX_ROWS}", path)
    cases, line = [], table.header_line
    try:
        for name in (name for column, name in enumerate(table.header) if column not in columns):
            if name in SIGNAL_NAMES or ("." in name and name.partition(".")[0] in POSITIONS):
                raise InputError("this column holds no numbers", key=name)
        names = [signal_named(table.header[column]) for column in columns]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise InputError(f"there are two columns for '{twice}'")
        for row in rows:
            line, given = row[0], fixed | dict(zip(names, row[1], strict=True))
            cases.append((given, make_signals(given)))
    except InputError as error:
        raise InputError(error.problem, path, line, error.key) from None
    return cases
