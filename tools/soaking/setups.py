"""Random setups, from anywhere in the ranges that the manifests and the car file declare."""

from math import ceil, floor
from random import Random
from typing import Any

from racer.api import Curve, ParamSpec, PartSpec, Table
from racer.catalog.catalog import Catalog
from racer.catalog.curve_limits import MAX_AXIS_VALUE
from racer.catalog.param_validation import plain
from racer.files.schema import Schema
from racer.files.toml_document import TomlDocument
from racer.vehicle.car_schema import BodySpec, TyreSpec
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.parts.slots import SLOTS
from racer.vehicle.shipped_tyres import tyre_kinds

AT_LIMIT_SHARE = 0.4
"""Share of the random numbers that are set to their minimum or maximum."""
SHARES_CHANGED = (0.1, 0.4, 1.0)
"""The possible shares of a car's values to change. A car with all of them changed seldom gets fast."""


def random_setup(rng: Random, catalog: Catalog, car: CarSpec) -> TomlDocument:
    """Return a random setup file for a stock car. It may add differentials, controllers and a motor."""
    share = rng.choice(SHARES_CHANGED)
    positions = list(car.parts)
    if "chassis" not in positions and rng.random() < share / 2:
        positions = list(dict.fromkeys([*positions, "center", "front", "rear"]))
    if "chassis" not in positions and rng.random() < share / 2:
        added = [rng.choice(SLOTS[slot].positions) for slot in ("controller", "controller", "motor")]
        # A motor on the propshaft needs an axle to drive.
        added = [position for position in added if position != "motor" or "center" in positions]
        positions = list(dict.fromkeys([*positions, *added]))
    parts = {}
    for position in positions:
        if position in car.parts and rng.random() > max(share, 0.5):
            spec = car.parts[position].spec
            choice = {}
        else:
            spec = rng.choice([part for part in catalog.parts.values() if position in part.fits])
            choice = {"part": spec.id, "preset": rng.choice([None, *spec.presets])}
        parts[position] = {**choice, "params": _params(rng, spec, share)}
    tyres = {**_field_values(rng, TyreSpec, share), "kind": rng.choice(list(tyre_kinds()))}
    return TomlDocument({"parts": parts, "body": _field_values(rng, BodySpec, share), "tyres": tyres})


def _between(rng: Random, low: float, high: float) -> float:
    return rng.choice((low, high)) if rng.random() < AT_LIMIT_SHARE else rng.uniform(low, high)


def _field_values(rng: Random, table: type[Schema], share: float) -> dict[str, float]:
    values = {}
    for name, field in table.model_json_schema()["properties"].items():
        limits = field.get("anyOf", [field])[0]
        if "minimum" in limits and rng.random() < share:
            values[name] = _between(rng, limits["minimum"], limits["maximum"])
    return values


def _params(rng: Random, part: PartSpec, share: float) -> dict[str, Any]:
    return {name: _value(rng, spec) for name, spec in part.params.items() if rng.random() < share}


def _value(rng: Random, spec: ParamSpec) -> Any:
    if spec.kind == "switch":
        return rng.random() < 0.5
    if spec.kind == "choice":
        return rng.choice(spec.choices)
    if spec.kind in ("text", "file"):
        return plain(spec.default)
    if spec.kind == "number":
        number = _between(rng, spec.min, spec.max)
        return min(floor(spec.max), max(ceil(spec.min), round(number))) if spec.integer else number
    flat_value = _between(rng, spec.min, spec.max) if rng.random() < 0.25 else None

    def cell() -> float:
        return _between(rng, spec.min, spec.max) if flat_value is None else flat_value

    default = spec.default
    if isinstance(default, Curve):
        return [[x, cell()] for x in _axis(rng, default.xs)]
    assert isinstance(default, Table)
    xs, ys = _axis(rng, default.xs), _axis(rng, default.ys)
    return {"x": xs, "y": ys, "values": [[cell() for _ in xs] for _ in ys]}


def _axis(rng: Random, default: tuple[float, ...]) -> list[float]:
    """Return an axis for a curve or table: `default`, or random values near it, or over the widest range."""
    span = (default[-1] - default[0]) or 1.0
    kind = rng.random()
    if kind < 0.4:
        return list(default)
    low, high = (
        (default[0] - span / 4, default[-1] + span) if kind < 0.9 else (-MAX_AXIS_VALUE, MAX_AXIS_VALUE)
    )
    return sorted({_between(rng, low, high) for _ in range(rng.randint(1, 8))})
