"""Checks a value against its parameter's declaration."""

import math
from pathlib import Path
from typing import Any

from racer.api import Curve, ParamSpec, Table, Value
from racer.files.errors import InputError, match_name, quote
from racer.files.sheets import read_sheet

MAX_CURVE_POINTS = 2000
MAX_TABLE_SIDE = 64
LARGEST_AXIS_VALUE = 1e9


def check_value(spec: ParamSpec, raw: Any, folder: Path | None = None) -> Value:
    """`raw`, as TOML gives it, as the parameter's value. A curve's file is looked for in `folder`."""
    if spec.kind == "switch":
        if not isinstance(raw, bool):
            raise InputError(f"expected true or false, not {quote(raw)}")
        return raw
    if spec.kind == "choice":
        return match_name("choice", str(raw), spec.choices)
    if spec.kind == "number":
        number = _in_range(spec, raw)
        if spec.integer and number % 1:
            raise InputError(f"expected a whole number, not {quote(raw)}")
        return int(number) if spec.integer else number
    try:
        return _curve(spec, raw, folder) if spec.kind == "curve" else _table(spec, raw)
    except ValueError as error:
        raise InputError(str(error)) from None


def plain(value: Value) -> Any:
    """`value` as TOML or JSON holds it."""
    if isinstance(value, Curve):
        return [list(point) for point in value.points]
    if isinstance(value, Table):
        return {"x": list(value.xs), "y": list(value.ys), "values": [list(row) for row in value.rows]}
    return value


def _number(raw: Any, low: float = -LARGEST_AXIS_VALUE, high: float = LARGEST_AXIS_VALUE) -> float:
    if isinstance(raw, bool) or not isinstance(raw, int | float):
        raise InputError(f"expected a number, not {quote(raw)}")
    if isinstance(raw, float) and not math.isfinite(raw):
        raise InputError(f"expected a finite number, not {quote(raw)}")
    if not low <= raw <= high:
        raise InputError(f"{quote(raw)} is outside the range {low:g} to {high:g}")
    return float(raw)


def _in_range(spec: ParamSpec, raw: Any) -> float:
    return _number(raw, spec.min, spec.max)


def _curve(spec: ParamSpec, raw: Any, folder: Path | None) -> Curve:
    if isinstance(raw, str):
        return _curve_file(spec, Path(raw) if folder is None else _beside(folder, raw))
    if not isinstance(raw, list) or not all(isinstance(p, list) and len(p) == 2 for p in raw):
        raise InputError(f"expected points such as [[0, 0], [1, 1]], or a file's name, not {quote(raw)}")
    if len(raw) > MAX_CURVE_POINTS:
        raise InputError(f"a curve may have up to {MAX_CURVE_POINTS} points")
    return Curve([(_number(x), _in_range(spec, y)) for x, y in raw])


def _beside(folder: Path, name: str) -> Path:
    path = folder / name.replace("\\", "/")
    if "\0" in name or not path.resolve().is_relative_to(folder.resolve()):
        raise InputError(f"{quote(name)} is outside this file's folder; put it beside this file")
    if not path.is_file():
        raise InputError(f"there is no file {quote(name)} beside this one")
    return path


def _curve_file(spec: ParamSpec, path: Path) -> Curve:
    sheet = read_sheet(path)
    if len(sheet.rows[0]) != 2:
        raise InputError(f"a curve needs 2 columns, and this has {len(sheet.rows[0])}", path, sheet.lines[0])
    if len(sheet.rows) > MAX_CURVE_POINTS:
        raise InputError(f"a curve may have up to {MAX_CURVE_POINTS} points", path)
    points: dict[float, float] = {}
    for line, (x, y) in zip(sheet.lines, sheet.rows, strict=True):
        try:
            if points.setdefault(_number(x), _in_range(spec, y)) != y:
                raise InputError(f"{x:g} is given twice, as {points[x]:g} and {y:g}")
        except InputError as error:
            raise InputError(error.problem, path, line) from None
    return Curve(sorted(points.items()))


def _table(spec: ParamSpec, raw: Any) -> Table:
    parts = {key.lower(): value for key, value in raw.items()} if isinstance(raw, dict) else {}
    if (
        set(parts) != {"x", "y", "values"}
        or not all(isinstance(part, list) for part in parts.values())
        or not all(isinstance(row, list) for row in parts["values"])
    ):
        raise InputError("expected a table such as {x = [0, 1], y = [0, 1], values = [[0, 1], [0, 1]]}")
    if max(len(parts["x"]), len(parts["y"])) > MAX_TABLE_SIDE:
        raise InputError(f"a table may have up to {MAX_TABLE_SIDE} rows and columns")
    rows = [[_in_range(spec, cell) for cell in row] for row in parts["values"]]
    return Table(map(_number, parts["x"]), map(_number, parts["y"]), rows)
