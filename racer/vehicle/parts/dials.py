"""Dials: parameters that the driver can turn while driving."""

from collections.abc import Iterator, Mapping

from racer.api import ParamSpec, Value, clamp
from racer.vehicle.parts.part_runner import PartHost

DIAL_CLICKS = 10
"""From end to end of a number that declares no `step`."""


def dials(hosts: Mapping[str, PartHost]) -> Iterator[tuple[PartHost, str, ParamSpec]]:
    """Each dial of a vehicle, in order."""
    for host in hosts.values():
        for name, param in host.configured.spec.params.items():
            if param.dial:
                yield host, name, param


def turned(param: ParamSpec, value: Value, clicks: int) -> Value:
    """A number, switch or choice, some clicks on. It stops at the ends."""
    if param.kind == "switch":
        return clicks > 0
    if param.kind == "choice":
        return param.choices[int(clamp(reading(param, value) + clicks, 0, len(param.choices) - 1))]
    step = param.step or (param.max - param.min) / DIAL_CLICKS
    number = reading(param, value) + clicks * (max(1, round(step)) if param.integer else step)
    number = clamp(float(f"{round(number, 12):.10g}"), param.min, param.max)
    return round(number) if param.integer else number


def reading(param: ParamSpec, value: Value) -> float:
    """A value as a number. A choice is its place in the list."""
    return float(value) if isinstance(value, int | float) else float(param.choices.index(str(value)))


def turn_dial(hosts: Mapping[str, PartHost], index: int, clicks: int) -> None:
    """Turn one of them, if there are any."""
    if found := list(dials(hosts)):
        host, name, param = found[index % len(found)]
        host.turn(name, turned(param, host.values[name], clicks))
