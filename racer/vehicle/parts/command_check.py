"""Validation of the commands that parts return, before the solver sees them."""

from collections.abc import Callable, Collection
from dataclasses import MISSING, Field, fields
from math import hypot, inf, isfinite
from typing import Any, cast

from racer.api import LOCKED_NM, WHEELS, ChassisCommand
from racer.api.ranges import MAX_PUSH, SWITCH, FieldRange

_KINDS: dict[object, type] = {int: int, int | None: int, bool: bool, bool | None: bool}
"""The type of a field's values by its annotation, where that is not `float`."""
_OPTIONAL = (float | None, int | None, bool | None)


def _quick_test(command: type) -> Callable[[Any], bool]:
    """A test that a value is a `command`, and that each of its numbers and switches is plain and in range.

    It runs for every part in every tick, so it is written out field by field, which is quicker than a loop.
    """
    tests, names = ["type(c) is command"], dict[str, object](command=command)
    for field in _scalar_fields(command):
        low, high, _ = field.metadata.get("range", SWITCH["range"])
        kind, high = _KINDS.get(field.type, float), LOCKED_NM if high == inf else high
        test = f"type(v := c.{field.name}) is {kind.__name__} and v >= {kind(low)!r} and v <= {kind(high)!r}"
        if field.default is None or isinstance(field.default, bool):
            test = f"(c.{field.name} is {field.default} or {test})"
        elif field.default is not MISSING:
            names[f"default_{field.name}"] = field.default
            test = f"(c.{field.name} is default_{field.name} or {test})"
        tests.append(test)
    lines = [f"    if not ({test}): return False" for test in tests]
    exec("\n".join(["def is_valid(c):", *lines, "    return True"]), names)
    return cast(Callable[[Any], bool], names["is_valid"])


def _scalar_fields(command: type) -> list[Field[Any]]:
    """The fields that hold one number or one switch."""
    return [field for field in fields(command) if "range" in field.metadata or field.type is bool]


class CommandCheck:
    """The validator of one command class, made from the ranges that its fields declare."""

    def __init__(self, command: type) -> None:
        self._command = command
        self._fields = _scalar_fields(command)
        self._names = [field.name for field in fields(command)]
        self._wheel_fields = [field for field in fields(command) if "wheel_range" in field.metadata]
        self._scalars_are_valid = _quick_test(command)
        has_lists = command is ChassisCommand or bool(self._wheel_fields)
        self.is_valid: Callable[[Any], bool] = self._is_all_valid if has_lists else self._scalars_are_valid
        """A quick test that passes nearly every good command, and no bad one. NaN fails every comparison.

        Values of other types fail it too, such as numpy's or an int for a float. `coerce` makes them plain.
        """

    def values_of(self, command: Any) -> dict[str, Any]:
        """A valid command's fields, which share nothing with it that a part could change."""
        values = {name: getattr(command, name) for name in self._names}
        if isinstance(command, ChassisCommand):
            values["forces"] = tuple((tuple(at), tuple(force)) for at, force in command.forces)
            values["attitude"] = None if command.attitude is None else tuple(command.attitude)
        for field in self._wheel_fields:
            values[field.name] = values[field.name] and tuple(values[field.name])
        return values

    def _is_all_valid(self, command: Any) -> bool:
        if not self._scalars_are_valid(command):
            return False
        for field in self._wheel_fields:
            if (values := getattr(command, field.name)) is not None:
                if type(values) not in (list, tuple) or len(values) != len(WHEELS):
                    return False
                high = min(field.metadata["wheel_range"].high, LOCKED_NM)
                for value in values:
                    if type(value) is not float or not 0.0 <= value <= high:
                        return False
        return type(command) is not ChassisCommand or _valid_forces(command)

    def copy_of(self, command: Any, method: str = "update") -> Any:
        """A valid copy of what a part's `method` returned. It raises as `coerce` does."""
        if isinstance(command, self._command):
            command = self._command(**{name: getattr(command, name) for name in self._names})
        if not self.is_valid(command):
            self.coerce(command, method)
        return command

    def coerce(self, command: Any, method: str = "update") -> None:
        """Bring a command into range, or raise a `TypeError` or `ValueError` that names what is wrong."""
        name = self._command.__name__
        if not isinstance(command, self._command):
            got = "None" if command is None else f"a {type(command).__name__}"
            raise TypeError(f"{method}() must return a {name}, and returned {got}")
        for field in self._fields:
            value = getattr(command, field.name)
            if "range" not in field.metadata:
                setattr(command, field.name, bool(value))
            elif value is not field.default and not (value is None and field.type in _OPTIONAL):
                number = in_range(f"{name}.{field.name}", value, field.metadata["range"])
                setattr(command, field.name, _KINDS.get(field.type, float)(number))
        for field in self._wheel_fields:
            if (values := getattr(command, field.name)) is not None:
                label, allowed = f"{name}.{field.name}", field.metadata["wheel_range"]
                if not isinstance(values, Collection) or len(values) != len(WHEELS):
                    raise ValueError(f"{label} must be four numbers, for {', '.join(WHEELS)}")
                setattr(command, field.name, [in_range(label, value, allowed) for value in values])
        if isinstance(command, ChassisCommand) and not _valid_forces(command):
            shape = "Force(at=(x, y, z), force=(x, y, z))"
            raise ValueError(
                f"{name}.forces must be a list of {shape}, and attitude (pitch, roll), all finite"
            )


def in_range(name: str, value: Any, allowed: FieldRange) -> float:
    """A value of a plugin as a plain number in a range, or a `TypeError` or `ValueError` that names it."""
    if isinstance(value, str | complex) or not hasattr(value, "__float__"):
        raise TypeError(f"{name} must be a number, not a {type(value).__name__}")
    number, (low, high, clamped) = float(value), allowed
    if clamped and isfinite(number):
        return max(low, min(high, number))
    if not (isfinite(number) and low <= number <= high):
        wanted = f"from {low:g} to {high:g}" if high < inf else "finite and not negative"
        raise ValueError(f"{name} is {number:g}, and must be {wanted}")
    return number if high < inf else min(number, LOCKED_NM)


def _valid_forces(c: ChassisCommand) -> bool:
    try:
        total = sum([hypot(x, y, z) * 1e4 + hypot(fx, fy, fz) for (x, y, z), (fx, fy, fz) in c.forces])
        aimed = c.attitude is None or (len(c.attitude) == 2 and hypot(*c.attitude) < 10)
        return aimed and total <= 10 * MAX_PUSH and isinstance(c.forces, list | tuple)
    except (TypeError, ValueError, OverflowError):
        return False
