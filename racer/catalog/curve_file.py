"""Reads a curve from a CSV, an Assetto Corsa `.lut` or a BeamNG `.jbeam`."""

from pathlib import Path

from racer.api import Curve, ParamSpec, clamp
from racer.catalog.dyno_columns import NO_PLAIN_NUMBERS, is_dyno_column, torque_rows
from racer.catalog.jbeam_file import is_jbeam, torque_table
from racer.files.csv_table import CsvTable, parse_csv
from racer.files.errors import InputError, quote
from racer.files.text import read_text

MAX_CURVE_POINTS = 2000
MAX_CURVE_BYTES = 4_000_000
MAX_AXIS_VALUE = 1e9


def read_curve(spec: ParamSpec, path: Path) -> Curve:
    """Read the curve for parameter `spec`. Rows may be in any order, and may be repeated."""
    text = read_text(path, MAX_CURVE_BYTES)
    labels = [label.lower().replace(" ", "_") for label in (spec.x_label, spec.y_label)]
    is_torque = labels == ["rpm", "nm"]
    if is_torque and is_jbeam(text):
        table = torque_table(text, path)
    else:
        table = parse_csv(text, path, is_dyno_column if is_torque else lambda name: name and name in labels)
    try:
        if len(numeric := table.numeric_columns()) < 2:
            others = [name for column, name in enumerate(table.header) if name and column not in numeric]
            hint = "".join(f": {quote(name)} {NO_PLAIN_NUMBERS}" for name in others[:1])
            raise InputError(f"a curve needs 2 columns of numbers, and this has 1{hint}")
        rows = torque_rows(table, numeric) if is_torque else table.numbers(_columns(spec, table, numeric))
    except InputError as error:
        raise error if error.file else InputError(error.problem, path, table.header_line) from None
    if len(rows) > MAX_CURVE_POINTS:
        raise InputError(f"it has {len(rows)} rows, over the limit of {MAX_CURVE_POINTS}", path)
    if is_torque and len(rows) > 1 and rows[-1][1] == [max(row[0] for _, row in rows[:-1]), 0]:
        # A last row of no torque at the top speed is a cut, and a curve can only slope.
        rows[-1][1][0] += 1
    points: dict[float, tuple[float, int]] = {}
    for line, (x, y) in rows:
        earlier, earlier_line = points.setdefault(x, (y, line))
        if abs(x) > MAX_AXIS_VALUE:
            problem = f"{x:g} is beyond the limit of {MAX_AXIS_VALUE:g}"
            raise InputError(problem, path, line, spec.x_label)
        if earlier != y:
            problem = f"{x:g} is given twice, as {earlier:g} on line {earlier_line} and as {y:g} here"
            raise InputError(problem, path, line, spec.x_label)
        if not (spec.min <= y <= spec.max or (is_torque and x < 0)):
            raise InputError(
                f"{y:g} is outside the range {spec.min:g} to {spec.max:g}", path, line, spec.y_label
            )
    curve = Curve(sorted((x, y) for x, (y, _) in points.items()))
    if is_torque and curve.xs[0] < 0:
        # No engine here turns backwards, so those rows count only for where they leave the curve at rest.
        return Curve([(0, clamp(curve(0), spec.min, spec.max)), *(p for p in curve.points if p[0] > 0)])
    return curve


def _columns(spec: ParamSpec, table: CsvTable, numeric: list[int]) -> list[int]:
    """The columns that are headed by the curve's labels, or else the only two that are `numeric`."""
    names = [caption.lower() for caption in table.captions]
    x, y = (
        names.index(label.lower()) if label and label.lower() in names else None
        for label in (spec.x_label, spec.y_label)
    )
    for column in (x, y):
        if column is not None and column not in numeric:
            raise InputError(f"{quote(table.captions[column])} {NO_PLAIN_NUMBERS}")
    if x is not None and y is not None:
        return [x, y]
    if len(numeric) > 2:
        raise InputError(f"a curve needs 2 columns, and this has {len(numeric)}")
    return numeric[::-1] if x == numeric[1] or y == numeric[0] else numeric
