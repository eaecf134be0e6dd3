"""The figures of a car that a sweep or a search may turn, within the ranges that they declare."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from racer.api import POSITIONS, Curve, Value
from racer.catalog.param_values import plain
from racer.catalog.setup_file import CAR_KEYS, position_named, typed_value
from racer.files.csv_table import parse_typed_number
from racer.files.errors import InputError, match_name, quote
from racer.files.schema import field_range
from racer.files.toml_document import TomlDocument
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.tyre import tyre_kinds

MAX_CURVE_POINTS = 12
GROUPS = {
    "diffs": ("center", "front", "rear"),
    "brakes": ("car.brake_bias",),
    "gearing": ("car.final_drive", "gearbox.first_ratio", "gearbox.top_ratio"),
}
"""What a car has of each is varied."""


@dataclass(frozen=True)
class Tunable:
    """A number from `low` to `high`, or one of `choices`. With `point`, it is that point of a curve."""

    owner: str
    key: str
    now: Any
    low: float = 0.0
    high: float = 1.0
    whole: bool = False
    choices: tuple[Any, ...] = ()
    point: int | None = None

    @property
    def name(self) -> str:
        """As `--set` has it. A curve's points count from 1."""
        return f"{self.owner}.{self.key}" + ("" if self.point is None else f"[{self.point + 1}]")

    def steps(self, count: int) -> list[Any]:
        """Its choices, or this many values across its range."""
        values = np.linspace(self.low, self.high, count).tolist()
        return list(self.choices or dict.fromkeys(round(v) if self.whole else self.tidy(v) for v in values))

    def tidy(self, value: Any) -> Any:
        """A value as a person would type it."""
        return value if self.choices or self.whole else min(self.high, max(self.low, float(f"{value:.4g}")))


def _car_knob(spec: CarSpec, name: str) -> Tunable:
    key = match_name("key", name, CAR_KEYS)
    table, field = CAR_KEYS[key]
    figures = getattr(spec, table)
    now, limits = getattr(figures, field), field_range(type(figures), field)
    if limits is None:
        return Tunable("car", key, now, choices=tuple(tyre_kinds()))
    return Tunable("car", key, spec.body.yaw_inertia if now is None else now, *limits)


def _part_knobs(spec: CarSpec, position: str, name: str) -> list[Tunable]:
    configured = spec.parts[position]
    param, now = configured.spec.params[name], configured.values[name]
    if isinstance(now, Curve):
        points = enumerate(now.ys) if len(now.ys) <= MAX_CURVE_POINTS else ()
        return [Tunable(position, name, y, param.min, param.max, point=point) for point, y in points]
    if param.kind == "number":
        return [Tunable(position, name, now, param.min, param.max, param.integer)]
    return (
        []
        if param.kind == "table"
        else [Tunable(position, name, now, choices=param.choices or (False, True))]
    )


def _narrowed(knob: Tunable, text: str) -> Tunable:
    """To `LOW:HIGH`, or to values between commas."""
    if ":" not in text:
        if not all(pieces := [piece.strip() for piece in text.split(",")]):
            raise InputError(f"expected LOW:HIGH or values such as 0.2,0.5, not {quote(text)}")
        return replace(knob, choices=tuple(dict.fromkeys(map(typed_value, pieces))))
    low, high = (parse_typed_number(end) for end in text.split(":", 1))
    if knob.choices or not knob.low <= low < high <= knob.high:
        allowed = ", ".join(map(str, knob.choices)) or f"a rising range within {knob.low:g}:{knob.high:g}"
        raise InputError(f"expected {allowed}, not {quote(text)}")
    return replace(knob, low=low, high=high)


def knobs_named(car_spec: CarSpec, text: str) -> list[Tunable]:
    """Those of a position, a group, `POSITION.PARAM` or `car.KEY`, then perhaps `=LOW:HIGH` or `=A,B`."""
    name, _, wanted = (piece.strip() for piece in text.partition("="))
    owner, _, key = name.partition(".")
    try:
        owner = position_named(owner, "car", *GROUPS)
        if wanted and not key:
            raise InputError("a range needs one parameter, as in center.preload_nm=0:500")
        if owner in GROUPS:
            return [
                knob
                for member in GROUPS[owner]
                if _has(car_spec, member)
                for knob in knobs_named(car_spec, member)
            ]
        if owner == "car":
            knobs = [_car_knob(car_spec, key)]
        elif owner not in car_spec.parts:
            raise InputError(f"this car has no part in '{owner}'")
        else:
            spec = car_spec.parts[owner].spec
            names = [match_name(f"{spec.id} parameter", key, spec.params)] if key else list(spec.params)
            knobs = [knob for name in names for knob in _part_knobs(car_spec, owner, name)]
        if key and not knobs:
            raise InputError(f"a table, or a curve of over {MAX_CURVE_POINTS} points, cannot be varied")
        return [_narrowed(knob, wanted) for knob in knobs] if wanted else knobs
    except InputError as error:
        raise InputError(error.problem, key=name) from None


def _has(spec: CarSpec, name: str) -> bool:
    owner, _, key = name.partition(".")
    if owner not in POSITIONS:
        return "chassis" not in spec.parts
    return owner in spec.parts and (not key or key in spec.parts[owner].spec.params)


def turned(spec: CarSpec, knobs: Sequence[Tunable], values: Mapping[str, Any]) -> TomlDocument:
    """The setup that puts each knob at its value, by name."""
    data: dict[str, Any] = {"body": {}, "tyres": {}, "parts": {}}
    for knob in knobs:
        value: Value = values[knob.name]
        if knob.owner == "car":
            table, field = CAR_KEYS[knob.key]
            data[table][field] = value
            continue
        params = data["parts"].setdefault(knob.owner, {"params": {}})["params"]
        if knob.point is None:
            params[knob.key] = value
        else:
            params.setdefault(knob.key, plain(spec.parts[knob.owner].values[knob.key]))[knob.point][1] = value
    return TomlDocument(data)
