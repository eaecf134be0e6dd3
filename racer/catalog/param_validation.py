"""Validates a value against its parameter's declaration."""

import math
from base64 import b64decode, b64encode
from pathlib import Path
from typing import Any

from racer.api import Curve, DataFile, ParamSpec, Table, Value
from racer.catalog.curve_limits import MAX_AXIS_VALUE, MAX_CURVE_POINTS
from racer.files.errors import InputError, match_name, quote
from racer.files.folders import file_beside
from racer.files.text import decode_text, read_bytes

MAX_TABLE_SIDE = 64
MAX_TEXT = 2000
MAX_FILE_BYTES = 1_000_000


def check_value(spec: ParamSpec, raw: Any, folder: Path | None = None) -> Value:
    """Validate the value `raw` for the parameter `spec`, and return it as the parameter's type.

    `raw` is as read from TOML. If it names a file, such as a curve's CSV, the file is looked for in `folder`.
    """
    if spec.kind == "switch":
        if not isinstance(raw, bool):
            raise InputError(f"expected true or false, not {quote(raw)}")
        return raw
    if spec.kind == "choice":
        return match_name("choice", str(raw), spec.choices)
    if spec.kind == "text":
        return _text(raw)
    if spec.kind == "file":
        return _data_file(raw, folder)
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
    """Return a parameter's value as plain data that TOML or JSON can store."""
    if isinstance(value, Curve):
        return [list(point) for point in value.points]
    if isinstance(value, Table):
        return {"x": list(value.xs), "y": list(value.ys), "values": [list(row) for row in value.rows]}
    if isinstance(value, DataFile):
        # A setup or a replay may be opened where the file does not exist, so the contents are included.
        return {"name": value.name, "base64": b64encode(value.data).decode()}
    return value


def _text(raw: Any) -> str:
    if not isinstance(raw, str):
        raise InputError(f"expected text in quotes, not {quote(raw)}")
    if len(raw) > MAX_TEXT:
        raise InputError(f"text may have up to {MAX_TEXT} characters, and this has {len(raw)}")
    return raw


def _data_file(raw: Any, folder: Path | None) -> DataFile:
    """Return the `DataFile` for `raw`, the value of a file parameter as read from TOML.

    `raw` is either the name of a file in `folder`, or a dict with the file's `name` and its `base64`
    contents, as `plain` writes.
    """
    path = None
    if isinstance(raw, dict) and raw.keys() == {"name", "base64"}:
        try:
            name = _text(raw["name"])
            data = b64decode(raw["base64"], validate=True)
        except (ValueError, TypeError):
            raise InputError("its base64 is damaged") from None
        if len(data) > MAX_FILE_BYTES:
            raise InputError(f"the file is over the limit of {MAX_FILE_BYTES // 1_000_000} MB")
    elif name := _text(raw):
        path = Path(name) if folder is None else file_beside(folder, name)
        data = read_bytes(path, MAX_FILE_BYTES)
    else:
        data = b""
    return DataFile(name, data, decode_text(data) or "", path)


def _number(raw: Any, low: float = -MAX_AXIS_VALUE, high: float = MAX_AXIS_VALUE) -> float:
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
        from racer.catalog.curve_file import read_curve  # It is slow to import, and seldom needed.

        return read_curve(spec, Path(raw) if folder is None else file_beside(folder, raw))
    if not isinstance(raw, list) or not all(isinstance(p, list) and len(p) == 2 for p in raw):
        raise InputError(f"expected points such as [[0, 0], [1, 1]], or a file's name, not {quote(raw)}")
    if len(raw) > MAX_CURVE_POINTS:
        raise InputError(f"a curve may have up to {MAX_CURVE_POINTS} points")
    return Curve([(_number(x), _in_range(spec, y)) for x, y in raw])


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
