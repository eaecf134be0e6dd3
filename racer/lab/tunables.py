"""The values of a car that a sweep or the tuner may vary, within their declared ranges."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from racer.api import POSITIONS, Curve, Table, Value
from racer.api.specs import RACE_SLOTS
from racer.catalog.catalog import Catalog
from racer.catalog.param_validation import plain
from racer.catalog.setup_file import CAR_KEYS, position_named, typed_value
from racer.files.csv_table import parse_typed_number
from racer.files.errors import InputError, match_name, quote
from racer.files.schema import field_range
from racer.files.toml_document import TomlDocument
from racer.vehicle.car_spec import CarSpec

MAX_CURVE_POINTS = 12
MAX_TABLE_CELLS = 64
_CELLS = re.compile(r"\[ *(\d{1,9})(?:-(\d{1,9}))? *, *(\d{1,9})(?:-(\d{1,9}))? *\]")
"""A table's rows and columns as the user writes them, counting from 1: `[2,3]` or `[1-4,2-3]`."""
GROUPS = {
    "diffs": ("center", "front", "rear"),
    "brakes": ("car.brake_bias",),
    "controllers": tuple(position for position, slot in POSITIONS.items() if slot == "controller"),
    "gearing": ("car.final_drive", "gearbox.first_ratio", "gearbox.top_ratio"),
}
"""Names, such as `diffs`, that each select several car settings to vary in a sweep or search.

Only the members of a group that a car has are varied.
"""


@dataclass(frozen=True)
class Tunable:
    """One setting of a car that may be varied: a number from `low` to `high`, or one of `choices`.

    `owner` is a part's position, or "car". If `point` is set, the setting is the y value of the point with
    that index in a curve parameter, or the cell at that (row, column) in a table parameter.
    """

    owner: str
    key: str
    current: Any
    low: float = 0.0
    high: float = 1.0
    integer: bool = False
    choices: tuple[Any, ...] = ()
    point: int | tuple[int, int] | None = None

    @property
    def name(self) -> str:
        """The tunable's name as `--set` spells it, such as `car.brake_bias`.

        A curve's point has its number added in square brackets, and a table's cell has its row and column.
        They count from 1.
        """
        name = f"{self.owner}.{self.key}"
        if isinstance(self.point, tuple):
            row, column = self.point
            return f"{name}[{row + 1},{column + 1}]"
        return name if self.point is None else f"{name}[{self.point + 1}]"

    def steps(self, count: int) -> list[Any]:
        """Return the tunable's choices, or else up to `count` distinct values spread across its range."""
        if self.choices:
            return list(self.choices)
        values = np.linspace(self.low, self.high, count).tolist()
        return list(dict.fromkeys(round(value) if self.integer else self.rounded(value) for value in values))

    def rounded(self, value: Any) -> Any:
        """Return `value` to four significant digits and within range. Choices and integers are unchanged."""
        if self.choices or self.integer:
            return value
        return min(self.high, max(self.low, float(f"{value:.4g}")))

    def allows(self, value: Any) -> bool:
        """Return whether `value` is one of the tunable's choices, or within its range if it has none."""
        if self.choices:
            return value in self.choices
        return bool(self.low <= value <= self.high)


def _car_tunable(catalog: Catalog, spec: CarSpec, name: str) -> Tunable:
    key = match_name("key", name, CAR_KEYS)
    table, field = CAR_KEYS[key]
    section = getattr(spec, table)
    current = getattr(section, field)
    limits = field_range(type(section), field)
    if limits is None:
        return Tunable("car", key, current, choices=tuple(catalog.tyres))
    return Tunable("car", key, spec.body.yaw_inertia if current is None else current, *limits)


def _part_tunables(spec: CarSpec, position: str, name: str) -> list[Tunable]:
    configured = spec.parts[position]
    param = configured.spec.params[name]
    current = configured.values[name]
    if isinstance(current, Curve):
        if len(current.ys) > MAX_CURVE_POINTS:
            return []
        return [Tunable(position, name, y, param.min, param.max, point=n) for n, y in enumerate(current.ys)]
    if param.kind == "number":
        return [Tunable(position, name, current, param.min, param.max, param.integer)]
    if param.kind in ("table", "text", "file"):
        return []
    return [Tunable(position, name, current, choices=param.choices or (False, True))]


def _cell_ranges(table: Table, cells: str) -> tuple[range, range]:
    """Return the indexes of the rows and columns that `cells` names, such as `[1-4,2]`. Empty means all."""
    if not cells:
        return range(len(table.ys)), range(len(table.xs))
    if match := _CELLS.fullmatch(cells):
        first_row, last_row, first_column, last_column = match.groups()
        rows = range(int(first_row) - 1, int(last_row or first_row))
        columns = range(int(first_column) - 1, int(last_column or first_column))
        if 0 <= rows.start < rows.stop <= len(table.ys) and 0 <= columns.start < columns.stop <= len(
            table.xs
        ):
            return rows, columns
    whole = f"[1-{len(table.ys)},1-{len(table.xs)}]"
    raise InputError(f"expected [ROWS,COLUMNS] within {whole}, not {quote(cells)}")


def _named_tunables(spec: CarSpec, position: str, key: str) -> list[Tunable]:
    """Return the tunables of the part's parameter `key`. A table's name may end in the cells to vary."""
    configured = spec.parts[position]
    typed_name, bracket, rest = key.partition("[")
    name = match_name(f"{configured.spec.id} parameter", typed_name, configured.spec.params)
    table = configured.values[name]
    if not isinstance(table, Table):
        if bracket:
            raise InputError("only a table takes [ROWS,COLUMNS]")
        return _part_tunables(spec, position, name)
    rows, columns = _cell_ranges(table, bracket + rest)
    count = len(rows) * len(columns)
    if count > MAX_TABLE_CELLS:
        example = f"{position}.{name}[1-{min(4, len(table.ys))},1-{min(4, len(table.xs))}]"
        raise InputError(
            f"up to {MAX_TABLE_CELLS} cells can be varied, not {count}; choose some, as in {example}"
        )
    param = configured.spec.params[name]
    return [
        Tunable(position, name, table.rows[row][column], param.min, param.max, point=(row, column))
        for row in rows
        for column in columns
    ]


def _whole_part_tunables(spec: CarSpec, position: str) -> list[Tunable]:
    """Return the tunables of a part. Its tables count only if it has nothing else to vary.

    A table has so many cells that it would crowd the other parameters out of a search.
    """
    values = spec.parts[position].values
    tunables = [
        tunable
        for name in spec.parts[position].spec.params
        for tunable in _part_tunables(spec, position, name)
    ]
    if not tunables:
        for name, value in values.items():
            if isinstance(value, Table) and len(value.xs) * len(value.ys) <= MAX_TABLE_CELLS:
                tunables += _named_tunables(spec, position, name)
    return tunables


def _narrowed(tunable: Tunable, text: str) -> Tunable:
    """Return a copy of a tunable restricted to `text`, which is `LOW:HIGH` or comma-separated values."""
    if ":" not in text:
        pieces = [piece.strip() for piece in text.split(",")]
        if not all(pieces):
            raise InputError(f"expected LOW:HIGH or values such as 0.2,0.5, not {quote(text)}")
        return replace(tunable, choices=tuple(dict.fromkeys(map(typed_value, pieces))))
    low, high = (parse_typed_number(end) for end in text.split(":", 1))
    if tunable.choices or not tunable.low <= low < high <= tunable.high:
        allowed = (
            ", ".join(map(str, tunable.choices)) or f"a rising range within {tunable.low:g}:{tunable.high:g}"
        )
        raise InputError(f"expected {allowed}, not {quote(text)}")
    return replace(tunable, low=low, high=high)


def tunables_named(catalog: Catalog, car_spec: CarSpec, text: str) -> list[Tunable]:
    """Return the tunables that `text` names: a position, a group, `POSITION.PARAM` or `car.KEY`.

    A single parameter may be followed by `=LOW:HIGH` or `=A,B`, to restrict its values.
    """
    name, _, wanted = map(str.strip, text.partition("="))
    owner, _, key = name.partition(".")
    try:
        owner = position_named(owner, "car", *GROUPS, *RACE_SLOTS)
        if wanted and not key:
            raise InputError("a range needs one parameter, as in center.preload_nm=0:500")
        if owner in GROUPS:
            members = [member for member in GROUPS[owner] if _has(car_spec, member)]
            return [tunable for member in members for tunable in tunables_named(catalog, car_spec, member)]
        if owner == "car":
            tunables = [_car_tunable(catalog, car_spec, key)]
        elif owner in RACE_SLOTS and owner not in car_spec.parts:
            raise InputError(f"this run has no {owner} from a plugin; choose one with --{owner}")
        elif owner not in car_spec.parts:
            raise InputError(f"this car has no part in '{owner}'")
        elif key:
            tunables = _named_tunables(car_spec, owner, key)
        else:
            tunables = _whole_part_tunables(car_spec, owner)
        if key and not tunables:
            raise InputError(f"text, a file or a curve of over {MAX_CURVE_POINTS} points cannot be varied")
        return [_narrowed(tunable, wanted) for tunable in tunables] if wanted else tunables
    except InputError as error:
        raise InputError(error.problem, key=name) from None


def _has(spec: CarSpec, name: str) -> bool:
    """Return whether a car has the part or setting `name`, which is listed in one of `GROUPS`.

    A hover craft has none of the `car.KEY` settings.
    """
    owner, _, key = name.partition(".")
    if owner not in POSITIONS:
        return "chassis" not in spec.parts
    return owner in spec.parts and (not key or key in spec.parts[owner].spec.params)


def setup_for(spec: CarSpec, tunables: Sequence[Tunable], values: Mapping[str, Any]) -> TomlDocument:
    """Return the setup that gives each tunable its value. `values` is keyed by the tunables' names."""
    data: dict[str, Any] = {"body": {}, "tyres": {}, "parts": {}}
    for tunable in tunables:
        value: Value = values[tunable.name]
        if tunable.owner == "car":
            table, field = CAR_KEYS[tunable.key]
            data[table][field] = value
            continue
        params = data["parts"].setdefault(tunable.owner, {"params": {}})["params"]
        if tunable.point is None:
            params[tunable.key] = value
            continue
        whole = params.setdefault(tunable.key, plain(spec.parts[tunable.owner].values[tunable.key]))
        if isinstance(tunable.point, tuple):
            row, column = tunable.point
            whole["values"][row][column] = value
        else:
            whole[tunable.point][1] = value
    return TomlDocument(data)
