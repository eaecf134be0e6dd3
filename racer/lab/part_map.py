"""Tabulates how a part's output varies with any two of its input signals."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from racer.catalog.probe import SIGNAL_NAMES, make_signals, outputs, settle, signal_named
from racer.files.csv_table import parse_typed_number
from racer.files.errors import InputError, match_name, quote
from racer.vehicle.car_spec import ConfiguredPart

PEDAL = "pedal"
"""Name of a pseudo-signal that combines both pedals, from full brake at -1 to full throttle at 1.

It can be used as an axis of a `PartMap`.
"""
_USUAL_RANGES = {
    **dict.fromkeys((PEDAL, "steer"), (-1.0, 1.0)),
    **dict.fromkeys(("throttle", "brake", "handbrake", "clutch", "demand", "charge"), (0.0, 1.0)),
    **dict.fromkeys(("slip_angle", "steer_angle"), (-0.7, 0.7)),
    **dict.fromkeys(("accel_x", "accel_y"), (-15.0, 15.0)),
    "speed": (0.0, 55.0),
    "speed_kmh": (0.0, 200.0),
    "yaw_rate": (-1.5, 1.5),
    "rpm": (0.0, 8000.0),
    "input_torque": (-500.0, 2000.0),
    "speed_difference": (-40.0, 40.0),
    "shaft_speed": (0.0, 700.0),
}
_POSITIVE_LEFT = ("steer", "steer_angle", "yaw_rate", "slip_angle", "accel_y")


class Axis(NamedTuple):
    """One axis of a `PartMap`: the name of an input signal, and the values at which it is sampled."""

    name: str
    values: list[float]

    @classmethod
    def parse(cls, text: str, steps: int) -> "Axis":
        """Parse `SIGNAL` or `SIGNAL=LOW:HIGH` into an axis of `steps` evenly spaced values."""
        name, _, span = map(str.strip, text.partition("="))
        name = signal_named(name) if "." in name else match_name("signal", name, [PEDAL, *SIGNAL_NAMES])
        ends = [parse_typed_number(end) for end in span.split(":")] if span else _USUAL_RANGES.get(name, ())
        if len(ends) != 2 or ends[0] >= ends[1]:
            raise InputError(f"expected a rising range such as {name}=0:10, not {quote(text)}", key=name)
        return cls(name, np.linspace(ends[0], ends[1], steps).round(9).tolist())

    @property
    def is_positive_left(self) -> bool:
        """Whether the signal is positive to the car's left, so that a plot should reverse this axis."""
        return self.name in _POSITIVE_LEFT

    @property
    def label(self) -> str:
        """The axis's title in a plot."""
        return f"{self.name} (left is positive)" if self.is_positive_left else self.name

    def signals(self, value: float) -> dict[str, float]:
        """Return the part's input signals, by name, for the point `value` on this axis.

        The `pedal` axis sets both `throttle` and `brake`. Any other axis sets only the signal that it is
        named after.
        """
        if self.name == PEDAL:
            return {"throttle": max(0.0, value), "brake": max(0.0, -value)}
        return {self.name: value}


@dataclass(frozen=True)
class PartMap:
    """A grid of one output of a part over two signals. `values` has a row for each value of the `y` axis."""

    label: str
    output: str
    x: Axis
    y: Axis
    values: list[list[float]]


def part_map(
    configured: ConfiguredPart,
    position: str | None,
    x: Axis,
    y: Axis,
    held: Mapping[str, float],
    output: str | None,
) -> PartMap:
    """Return a grid of a part's `output` at every combination of two input signals, `x` and `y`.

    A new instance of the part runs for 1 s at each grid point. `held` has fixed values for other signals.

    The default output is `lock`, or else the first field of the part's command. For a controller, which
    leaves most fields alone, it is the first field that varies.
    """
    if x.signals(0).keys() & y.signals(0).keys():
        raise InputError(f"{x.name} and {y.name} are the same signal; choose two")

    def outputs_at(x_value: float, y_value: float) -> dict[str, Any]:
        signals = make_signals({**held, **x.signals(x_value), **y.signals(y_value)})
        return outputs(settle(configured, signals, position))

    rows = [[outputs_at(x_value, y_value) for x_value in x.values] for y_value in y.values]
    cells = [cell for row in rows for cell in row]
    # An undeclared channel reads 0 where the part did not publish it, as a declared one does.
    names = dict.fromkeys(name for cell in cells for name in cell)
    for cell in cells:
        cell.update(dict.fromkeys(names.keys() - cell.keys(), 0.0))
    numeric = [name for name in names if all(isinstance(cell[name], int | float) for cell in cells)]

    def is_constant(name: str) -> bool:
        return len({cell[name] for cell in cells}) == 1

    if configured.spec.slot == "controller":
        numeric.sort(key=is_constant)
    if not output:
        output = "lock" if "lock" in numeric else numeric[0]
    name = match_name("output", output, numeric)
    label = f"{configured.spec.id}:{configured.preset}" if configured.preset else configured.spec.id
    return PartMap(label, name, x, y, [[float(cell[name]) for cell in row] for row in rows])
