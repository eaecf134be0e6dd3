"""Maps a part's output over any two signals."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from racer.catalog.probe import SIGNAL_NAMES, make_signals, outputs, settle, signal_named
from racer.files.csv_table import parse_typed_number
from racer.files.errors import InputError, look_up, match_name, quote
from racer.vehicle.car_spec import ConfiguredPart

PEDAL = "pedal"
"""Not a signal, but both pedals: from full brake at -1 to full throttle at 1."""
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


class Axis(NamedTuple):
    """A signal, and the values that it takes."""

    name: str
    values: list[float]

    @classmethod
    def parse(cls, text: str, steps: int) -> "Axis":
        """Parse `SIGNAL` or `SIGNAL=LOW:HIGH`."""
        name, _, span = (piece.strip() for piece in text.partition("="))
        name = signal_named(name) if "." in name else match_name("signal", name, [PEDAL, *SIGNAL_NAMES])
        ends = [parse_typed_number(end) for end in span.split(":")] if span else _USUAL_RANGES.get(name, ())
        if len(ends) != 2 or ends[0] >= ends[1]:
            raise InputError(f"expected a rising range such as {name}=0:10, not {quote(text)}", key=name)
        return cls(name, np.linspace(ends[0], ends[1], steps).round(9).tolist())

    def signals(self, value: float) -> dict[str, float]:
        """The signals that a value on this axis sets."""
        return (
            {"throttle": max(0.0, value), "brake": max(0.0, -value)}
            if self.name == PEDAL
            else {self.name: value}
        )


@dataclass(frozen=True)
class PartMap:
    """A grid of one output of a part over two signals. `values` has a row for each of `y`."""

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
    """Probe a fresh part for 1 s in each cell. The default output is lock, or else its command's first.

    A controller leaves most of its command alone, so its default is the first that changes.
    """
    if x.signals(0).keys() & y.signals(0).keys():
        raise InputError(f"{x.name} and {y.name} are the same signal; choose two")
    cells = [
        [
            outputs(settle(configured, make_signals({**held, **x.signals(a), **y.signals(b)}), position))
            for a in x.values
        ]
        for b in y.values
    ]
    numeric = [
        name
        for name in cells[0][0]
        if all(isinstance(cell.get(name), int | float) for row in cells for cell in row)
    ]
    if configured.spec.slot == "controller":
        numeric.sort(key=lambda name: len({cell[name] for row in cells for cell in row}) == 1)
    name = look_up(
        "output", output or ("lock" if "lock" in numeric else numeric[0]), {name: name for name in numeric}
    )
    label = configured.spec.id + (f":{configured.preset}" if configured.preset else "")
    return PartMap(label, name, x, y, [[float(cell[name]) for cell in row] for row in cells])
