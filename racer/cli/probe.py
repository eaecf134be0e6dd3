"""`racer probe`: prints a part's output for given signals."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click

from racer.api import POSITIONS, CarFacts, Signals
from racer.api.specs import RACE_SLOTS
from racer.catalog.catalog import Catalog
from racer.catalog.probe import SIGNAL_NAMES, make_signals, outputs, settle, signal_named
from racer.catalog.probe_telemetry import is_telemetry, probe_telemetry
from racer.catalog.resolve_car import check_fits, configure_part, resolve_car
from racer.catalog.setup_file import position_named, split_flag, typed_value
from racer.cli.common_flags import FILE, json_option, plugins_option
from racer.cli.plugin_loading import using_catalog, using_catalog_for
from racer.cli.printing import print_json, shown
from racer.cli.subcommand import subcommand
from racer.cli.tables import print_table
from racer.files.csv_table import check_row_count, first_lines, parse_csv, parse_typed_number
from racer.files.errors import InputError
from racer.files.text import read_text
from racer.vehicle.car_spec import ConfiguredPart

MAX_ROWS = 20_000
"""Maximum number of rows in a table of signals given to `--inputs`. Telemetry may be longer."""


class _Case(NamedTuple):
    """One set of input signals on which `racer probe` runs a part."""

    given: dict[str, float]
    """The values that the user gave, by signal name."""
    signals: Signals


@subcommand("probe")
@click.argument("part")
@click.option("--preset", metavar="NAME", help="Start from one of the part's presets.")
@click.option("--set", "sets", multiple=True, metavar="PARAM=VALUE", help="Change a parameter.")
@click.option(
    "--at", multiple=True, metavar="SIGNAL=VALUE", help="Give a signal. Others are 0, but max_rpm is 8000."
)
@click.option(
    "--inputs", type=FILE, metavar="F.csv", help="Probe each row of telemetry, or of a table of signals."
)
@click.option(
    "--position", metavar="POSITION", help="Where the part is fitted. A differential's default is center."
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
    with using_catalog(plugins) if car else using_catalog_for(part, plugins) as catalog:
        configured, position = probed_part(catalog, part, preset, sets, position)
        facts = resolve_car(catalog, car, "tarmac").facts if car else CarFacts()
        fixed = held_signals(at)
        cases = [_Case(fixed, make_signals(fixed))]
        is_recording = inputs is not None and is_telemetry(inputs)
        if inputs and is_recording:
            results = probe_telemetry(inputs, configured, position or configured.spec.fits[0], facts, fixed)
        else:
            if inputs:
                cases = _read_cases(inputs, fixed)
            results = [outputs(settle(configured, case.signals, position, facts)) for case in cases]
    if as_json:
        print_json(results)
    elif is_recording:
        _print_telemetry_results(results)
    elif inputs:
        _print_case_results(cases, results)
    else:
        print_table(("Output", "Value"), ((name, shown(value)) for name, value in results[0].items()))


def _output_names(results: Sequence[Mapping[str, Any]]) -> list[str]:
    """Return the name of every output. An undeclared channel may be in only some of the results."""
    return list(dict.fromkeys(name for result in results for name in result))


def _print_case_results(cases: Sequence[_Case], results: Sequence[Mapping[str, Any]]) -> None:
    """Print a table with a row for each set of input signals, and the part's outputs for it.

    The part's first output is always shown. Any other output is shown only if it differs between the rows.
    """
    main_key, *other_keys = _output_names(results)
    keys = [main_key]
    for key in other_keys:
        if any(result.get(key) != results[0].get(key) for result in results):
            keys.append(key)
    rows = []
    for case, result in zip(cases, results, strict=True):
        values = [*case.given.values(), *(result.get(key) for key in keys)]
        rows.append([shown(value) for value in values])
    print_table([f">{name}" for name in (*cases[0].given, *keys)], rows)


def _print_telemetry_results(results: Sequence[Mapping[str, Any]]) -> None:
    """Print a table of a part's outputs, with a row for each row of the telemetry that it was run on.

    The columns are the time, the differential lock in the recording, the lock that the part gives now, and
    any other output that varies.
    """
    columns = {}
    for key in _output_names(results):
        cells = [shown(result.get(key)) for result in results]
        if key in ("time", "recorded_lock", "lock") or len(set(cells)) > 1:
            columns[f">{key}"] = cells
    print_table(list(columns), zip(*columns.values(), strict=True), wraps=False)
    with_locks = [result for result in results if "lock" in result and "recorded_lock" in result]
    if with_locks:
        gaps = [abs(result["lock"] - result["recorded_lock"]) for result in with_locks]
        mean = sum(gaps) / len(gaps)
        click.echo(f"Difference from the recorded lock: mean {mean:.4f}, maximum {max(gaps):.4f}")


def probed_part(
    catalog: Catalog, part: str, preset: str | None, sets: Sequence[str], position: str | None
) -> tuple[ConfiguredPart, str | None]:
    """Return the part that the command line names, and the position on the car at which to run it.

    The part has `preset` applied, and then the `PARAM=VALUE` texts in `sets`. `position` is checked against
    the part, and stays None if it was not given.
    """
    spec = catalog.part(part)
    if spec.slot in RACE_SLOTS:
        raise InputError(f"a {spec.slot} reads no signals; run it with `racer race --{spec.slot} {spec.id}`")
    if position is not None:
        position = position_named(position)
        check_fits(spec, position)
    params = {}
    for text in sets:
        name, value = split_flag("--set", text, "PARAM=VALUE")
        # A prefix is ignored, so POSITION.PARAM works as it does in `racer race`.
        params[name.rpartition(".")[2]] = typed_value(value)
    return configure_part(spec, preset, params), position


def held_signals(at: Sequence[str]) -> dict[str, float]:
    """Parse the `SIGNAL=VALUE` arguments of `--at`, and return the values by signal name."""
    pairs = (split_flag("--at", text, "SIGNAL=VALUE") for text in at)
    return {signal_named(name): parse_typed_number(value) for name, value in pairs}


def _read_cases(path: Path, fixed: dict[str, float]) -> list[_Case]:
    """Read a CSV table of input signals, and return one test case for each row.

    `fixed` has values, by name, for signals that have no column in the table.
    """
    text = read_text(path)
    if head := first_lines(text, 2 * MAX_ROWS):
        # Reading the whole of a very long file would take many seconds.
        check_row_count(parse_csv(head, path).rows(), MAX_ROWS, path)
    table = parse_csv(text, path)
    check_row_count(table.rows(), MAX_ROWS, path)
    if not table.header:
        raise InputError(
            "a header must name the signal of each column, such as throttle,steer", path, table.header_line
        )
    columns = table.numeric_columns()
    rows = table.numbers(columns)
    try:
        names = _column_signals(table.header, columns)
    except InputError as error:
        raise InputError(error.problem, path, table.header_line, error.key) from None
    cases = []
    for line, values in rows:
        given = fixed | dict(zip(names, values, strict=True))
        try:
            cases.append(_Case(given, make_signals(given)))
        except InputError as error:
            raise InputError(error.problem, path, line, error.key) from None
    return cases


def _column_signals(header: Sequence[str], numeric_columns: Sequence[int]) -> list[str]:
    """Return the name of the signal in each of the `numeric_columns` of a CSV table with this `header`.

    Other columns are ignored, but `InputError` is raised if one of them is headed with a signal's name.
    """
    for column, name in enumerate(header):
        is_channel = "." in name and name.partition(".")[0] in POSITIONS
        if column not in numeric_columns and (name in SIGNAL_NAMES or is_channel):
            raise InputError("this column holds no numbers", key=name)
    names = [signal_named(header[column]) for column in numeric_columns]
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"there are two columns for '{name}'")
    return names
