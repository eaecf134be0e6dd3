"""Dials: parameters that the driver can turn while driving."""

from collections.abc import Mapping

from racer.api import ParamSpec, Value, clamp
from racer.vehicle.parts.part_runner import PartHost

DIAL_CLICKS = 10
"""Number of clicks that turn a dial from its minimum to its maximum, if it declares no `step`.

A dial is a part's parameter that the driver can adjust while driving.
"""


def dials(hosts: Mapping[str, PartHost]) -> list[tuple[PartHost, str, ParamSpec]]:
    """Return a vehicle's dials: the part parameters that the driver can adjust while driving.

    Each item is (the `PartHost` that runs the part, the parameter's name, the parameter's declaration).
    """
    return [(host, name, param) for host in hosts.values() for name, param in host.dials]


def turned(param: ParamSpec, value: Value, clicks: int) -> Value:
    """Return a dial's `value` after turning it by `clicks`. The dial stops at the ends of its range."""
    if param.kind == "switch":
        return clicks > 0
    if param.kind == "choice":
        index = clamp(reading(param, value) + clicks, 0, len(param.choices) - 1)
        return param.choices[int(index)]
    step = param.step or (param.max - param.min) / DIAL_CLICKS
    if param.integer:
        step = max(1, round(step))
    number = reading(param, value) + clicks * step
    # Round off floating-point noise, so that three clicks of 0.1 give exactly 0.3.
    number = clamp(float(f"{round(number, 12):.10g}"), param.min, param.max)
    return round(number) if param.integer else number


def reading(param: ParamSpec, value: Value) -> float:
    """Return a dial's `value` as a number. For a choice, that is its index in the list of choices."""
    return float(value) if isinstance(value, int | float) else float(param.choices.index(str(value)))


def turn_dial(hosts: Mapping[str, PartHost], index: int, clicks: int) -> None:
    """Turn the vehicle's dial number `index` by `clicks`. Do nothing if the vehicle has no dials.

    An `index` past the last dial wraps around to the first.
    """
    if found := dials(hosts):
        host, name, param = found[index % len(found)]
        host.turn(name, turned(param, host.values[name], clicks))
