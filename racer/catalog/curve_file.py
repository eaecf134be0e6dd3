"""Reads a curve from a CSV, an Assetto Corsa `.lut` or a BeamNG `.jbeam`."""

from itertools import takewhile
from pathlib import Path

from racer.api import Curve, ParamSpec, clamp
from racer.catalog.curve_limits import MAX_AXIS_VALUE, MAX_CURVE_BYTES, MAX_CURVE_POINTS
from racer.catalog.dyno_columns import NO_PLAIN_NUMBERS, is_dyno_column, is_log, torque_rows
from racer.catalog.dyno_log import Sample
from racer.catalog.jbeam_file import is_jbeam, torque_table
from racer.files.csv_table import CsvTable, check_row_count, first_lines, parse_csv
from racer.files.errors import InputError, quote
from racer.files.text import read_text


def read_curve(spec: ParamSpec, path: Path) -> Curve:
    """Read a file as the curve for the parameter `spec`. Rows may be in any order, and may be repeated."""
    text = read_text(path, MAX_CURVE_BYTES)
    is_torque = _is_torque(spec)
    if is_torque and is_jbeam(text):
        table = torque_table(text, path, MAX_CURVE_POINTS)
    else:
        _refuse_long_sheet(spec, text, path)
        table = _sheet(spec, text, path)
    rows = _curve_rows(spec, table)
    check_row_count(rows, MAX_CURVE_POINTS, path)
    points: dict[float, tuple[float, int]] = {}
    for line, (x, y) in rows:
        earlier, earlier_line = points.setdefault(x, (y, line))
        if abs(x) > MAX_AXIS_VALUE:
            problem = f"{x:g} is beyond the limit of {MAX_AXIS_VALUE:g}"
            raise InputError(problem, path, line, spec.x_label)
        if earlier != y:
            problem = f"{x:g} is given twice, with different values here and on line {earlier_line}"
            raise InputError(problem, path, line, spec.x_label)
        if not (spec.min <= y <= spec.max or (is_torque and x < 0)):
            problem = f"{y:g} is outside the range {spec.min:g} to {spec.max:g}"
            raise InputError(problem, path, line, spec.y_label)
    curve = Curve(sorted((x, y) for x, (y, _) in points.items()))
    if is_torque and curve.xs[0] < 0:
        # Engines never turn backwards in the game, so rows at negative rpm only set the torque at 0 rpm.
        at_rest = (0, clamp(curve(0), spec.min, spec.max))
        return Curve([at_rest, *((x, y) for x, y in curve.points if x > 0)])
    return curve


def _column_names(spec: ParamSpec) -> list[str]:
    return [label.lower().replace(" ", "_") for label in (spec.x_label, spec.y_label)]


def _is_torque(spec: ParamSpec) -> bool:
    return _column_names(spec) == ["rpm", "nm"]


def _sheet(spec: ParamSpec, text: str, path: Path) -> CsvTable:
    names = _column_names(spec)
    return parse_csv(text, path, is_dyno_column if _is_torque(spec) else lambda name: name and name in names)


def _refuse_long_sheet(spec: ParamSpec, text: str, path: Path) -> None:
    """Raise `InputError` if the start of a sheet already has too many points. The whole would take seconds.

    A dyno's log may be of any length, since it is averaged. Other errors are left for later.
    """
    head = first_lines(text, 5 * MAX_CURVE_POINTS)
    if head is None:
        return
    try:
        table = _sheet(spec, head, path)
        if _is_torque(spec) and is_log(table, _numeric_columns(table)):
            return
        rows = _curve_rows(spec, table)
    except InputError:
        return
    check_row_count(rows, MAX_CURVE_POINTS, path)


def _curve_rows(spec: ParamSpec, table: CsvTable) -> list[tuple[int, list[float]]]:
    """Return the line number and the [x, y] of each point that `table` gives the curve `spec`."""
    try:
        numeric = _numeric_columns(table)
        if _is_torque(spec):
            return _with_sloped_cut(torque_rows(table, numeric))
        return table.numbers(_columns(spec, table, numeric))
    except InputError as error:
        if error.file:
            raise
        raise InputError(error.problem, table.path, table.header_line) from None


def _numeric_columns(table: CsvTable) -> list[int]:
    """Return the indices of a table's columns of numbers, or raise `InputError` if there are under two."""
    numeric = table.numeric_columns()
    if len(numeric) < 2:
        problem = "a curve needs 2 columns of numbers, and this has 1"
        others = [name for column, name in enumerate(table.header) if name and column not in numeric]
        if others:
            problem += f": {quote(others[0])} {NO_PLAIN_NUMBERS}"
        raise InputError(problem)
    return numeric


def _with_sloped_cut(samples: list[Sample]) -> list[tuple[int, list[float]]]:
    """Return a torque curve's samples as (line number, [rpm, Nm]) rows, with no vertical drop at the end.

    A file may mark the rev limit by repeating its highest rpm with less and less torque. A curve cannot have
    two values at one rpm, so the fall is spread over 1 rpm.
    """
    top_rpm = max(sample.rpm for sample in samples)
    fall = list(takewhile(lambda sample: sample.rpm == top_rpm, reversed(samples)))[::-1]
    torques = [sample.nm for sample in fall]
    if len(set(torques)) > 1 and torques == sorted(torques, reverse=True):
        samples = [*samples[: -len(fall)], fall[0], fall[-1]._replace(rpm=top_rpm + 1)]
    return [(sample.line, [sample.rpm, sample.nm]) for sample in samples]


def _columns(spec: ParamSpec, table: CsvTable, numeric: list[int]) -> list[int]:
    """Return the indices of the table's columns that hold a curve's x values and y values.

    They are the columns headed with the axis labels of `spec`. Failing that, `numeric`, the indices of the
    columns of numbers, must have exactly two entries, and those are used.
    """
    names = [caption.lower() for caption in table.captions]

    def column_headed(label: str) -> int | None:
        return names.index(label.lower()) if label and label.lower() in names else None

    x = column_headed(spec.x_label)
    y = column_headed(spec.y_label)
    for column in (x, y):
        if column is not None and column not in numeric:
            raise InputError(f"{quote(table.captions[column])} {NO_PLAIN_NUMBERS}")
    if x is not None and y is not None:
        return [x, y]
    if len(numeric) > 2:
        raise InputError(f"a curve needs 2 columns, and this has {len(numeric)}")
    return numeric[::-1] if x == numeric[1] or y == numeric[0] else numeric
