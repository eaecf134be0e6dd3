"""Reads a curve from a CSV or from an Assetto Corsa `.lut`."""

from pathlib import Path

from racer.api import Curve, ParamSpec, clamp
from racer.catalog.dyno_columns import NO_PLAIN_NUMBERS, torque_points
from racer.files.csv_table import CsvTable, read_csv_table
from racer.files.errors import InputError, quote

MAX_CURVE_POINTS = 2000
MAX_CURVE_BYTES = 1_000_000
MAX_AXIS_VALUE = 1e9


def read_curve(spec: ParamSpec, path: Path) -> Curve:
    """Read the curve for parameter `spec`. Rows may be in any order, and may be repeated."""
    table = read_csv_table(path, max_bytes=MAX_CURVE_BYTES)
    if len(table.rows) > MAX_CURVE_POINTS:
        raise InputError(f"it has {len(table.rows)} rows, over the limit of {MAX_CURVE_POINTS}", path)
    is_torque = (spec.x_label.lower(), spec.y_label.lower()) == ("rpm", "nm")
    try:
        if len(table.rows[0]) < 2:
            hint = "".join(f": {quote(name)} {NO_PLAIN_NUMBERS}" for name in table.notes[:1])
            raise InputError(f"a curve needs 2 columns of numbers, and this has 1{hint}")
        pairs = torque_points(table, path.suffix.lower() == ".lut") if is_torque else _points(spec, table)
    except InputError as error:
        raise InputError(error.problem, path, table.header_line if table.header else table.lines[0]) from None
    if is_torque and len(pairs) > 1 and pairs[-1] == (max(pairs[:-1])[0], 0):
        # A last row of no torque at the top speed is a cut, and a curve can only slope.
        pairs[-1] = (pairs[-1][0] + 1, 0.0)
    points: dict[float, tuple[float, int]] = {}
    for line, (x, y) in zip(table.lines, pairs, strict=True):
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


def _points(spec: ParamSpec, table: CsvTable) -> list[tuple[float, float]]:
    """The columns that are headed by the curve's labels, or else the only two."""
    for label in (spec.x_label, spec.y_label):
        if label.lower().replace(" ", "_") in table.notes:
            raise InputError(f"{quote(label)} {NO_PLAIN_NUMBERS}")
    names = [caption.lower() for caption in table.captions]
    x, y = (
        names.index(label.lower()) if label and label.lower() in names else None
        for label in (spec.x_label, spec.y_label)
    )
    if x is None or y is None:
        if len(names) > 2:
            raise InputError(f"a curve needs 2 columns, and this has {len(names)}")
        x, y = (1, 0) if x == 1 or y == 0 else (0, 1)
    return [(row[x], row[y]) for row in table.rows]
