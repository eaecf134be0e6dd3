"""Validation of the commands that parts return, before the solver sees them."""

from collections.abc import Callable, Collection
from dataclasses import Field, fields
from math import inf, isfinite
from typing import Any

from racer.api import LOCKED_NM, WHEELS, ChassisCommand
from racer.api.ranges import SWITCH, FieldRange
from racer.vehicle.parts.fast_checks import FAST_CHECKS, has_valid_forces

_VALUE_TYPES: dict[object, type] = {int: int, int | None: int, bool: bool, bool | None: bool}
"""The type that a command field's value must have, keyed by the field's type annotation.

A field with any other annotation must hold a `float`.
"""
_OPTIONAL_TYPES = (float | None, int | None, bool | None)


class CommandCheck:
    """The validator of one command class, built from the ranges that the class's fields declare."""

    def __init__(self, command: type) -> None:
        self._command = command
        self._names = [field.name for field in fields(command)]
        self._scalar_fields = [
            field for field in fields(command) if "range" in field.metadata or field.type is bool
        ]
        self._wheel_fields = [field for field in fields(command) if "wheel_range" in field.metadata]
        self._limits = [_limits_of(field) for field in self._scalar_fields]
        self.is_valid: Callable[[Any], bool] = FAST_CHECKS.get(command, self.fits_declared_ranges)
        """A fast test of whether a part's command can be used as it is, without going through `coerce`.

        It never accepts a bad command. It rejects NaN, and also values of the wrong type that `coerce` can
        convert, such as numpy's numbers or an int in place of a float.
        """

    def fits_declared_ranges(self, command: Any) -> bool:
        """Return whether each field of `command` has exactly its declared type, and is within its range."""
        if type(command) is not self._command:
            return False
        for name, default, value_type, low, high in self._limits:
            value = getattr(command, name)
            if value is not default and not (type(value) is value_type and low <= value <= high):
                return False
        if self._wheel_fields and not self._has_valid_wheel_values(command):
            return False
        return type(command) is not ChassisCommand or has_valid_forces(command)

    def _has_valid_wheel_values(self, command: Any) -> bool:
        for field in self._wheel_fields:
            values = getattr(command, field.name)
            if values is None:
                continue
            if type(values) not in (list, tuple) or len(values) != len(WHEELS):
                return False
            high = min(field.metadata["wheel_range"].high, LOCKED_NM)
            for value in values:
                if type(value) is not float or not 0.0 <= value <= high:
                    return False
        return True

    def values_of(self, command: Any) -> dict[str, Any]:
        """Return the fields of a valid `command` as a dict, by name.

        Lists are copied to tuples, so the part that made the command cannot change the result later.
        """
        values = {name: getattr(command, name) for name in self._names}
        if isinstance(command, ChassisCommand):
            values["forces"] = tuple((tuple(at), tuple(force)) for at, force in command.forces)
            values["attitude"] = None if command.attitude is None else tuple(command.attitude)
        for field in self._wheel_fields:
            if values[field.name]:
                values[field.name] = tuple(values[field.name])
        return values

    def copy_of(self, command: Any, method: str = "update") -> Any:
        """Return a copy of a part's `command`, with its fields converted and clamped to valid values.

        Raises `TypeError` or `ValueError` for a bad command. `method` names the part's method that returned
        the command, for the error message.
        """
        if isinstance(command, self._command):
            command = self._command(**{name: getattr(command, name) for name in self._names})
        if not self.is_valid(command):
            self.coerce(command, method)
        return command

    def coerce(self, command: Any, method: str = "update") -> None:
        """Convert and clamp a command's fields in place. Raise `TypeError` or `ValueError` for a bad field.

        `method` names the part's method that returned the command, for the error message.
        """
        name = self._command.__name__
        if not isinstance(command, self._command):
            got = "None" if command is None else f"a {type(command).__name__}"
            raise TypeError(f"{method}() must return a {name}, and returned {got}")
        for field in self._scalar_fields:
            value = getattr(command, field.name)
            if "range" not in field.metadata:
                setattr(command, field.name, bool(value))
            elif value is not field.default and not (value is None and field.type in _OPTIONAL_TYPES):
                number = in_range(f"{name}.{field.name}", value, field.metadata["range"])
                value_type = _VALUE_TYPES.get(field.type, float)
                setattr(command, field.name, value_type(number))
        for field in self._wheel_fields:
            values = getattr(command, field.name)
            if values is None:
                continue
            label = f"{name}.{field.name}"
            if not isinstance(values, Collection) or len(values) != len(WHEELS):
                raise ValueError(f"{label} must be four numbers, for {', '.join(WHEELS)}")
            allowed = field.metadata["wheel_range"]
            setattr(command, field.name, [in_range(label, value, allowed) for value in values])
        if isinstance(command, ChassisCommand) and not has_valid_forces(command):
            shape = "Force(at=(x, y, z), force=(x, y, z))"
            raise ValueError(
                f"{name}.forces must be a list of {shape}, and attitude (pitch, roll), all finite"
            )


def in_range(name: str, value: Any, allowed: FieldRange) -> float:
    """Return a plugin's `value` as a float in the `allowed` range.

    Raises a `TypeError` or `ValueError` that mentions `name` if the value is not such a number.
    """
    if isinstance(value, str | complex) or not hasattr(value, "__float__"):
        raise TypeError(f"{name} must be a number, not a {type(value).__name__}")
    number = float(value)
    low, high, clamped = allowed
    if clamped and isfinite(number):
        return max(low, min(high, number))
    if not (isfinite(number) and low <= number <= high):
        wanted = f"from {low:g} to {high:g}" if high < inf else "finite and not negative"
        raise ValueError(f"{name} is {number:g}, and must be {wanted}")
    return number if high < inf else min(number, LOCKED_NM)


def _limits_of(field: Field[Any]) -> tuple[str, object, type, Any, Any]:
    """Return the name, default, value type, minimum and maximum of a number or switch field."""
    low, high, _ = field.metadata.get("range", SWITCH["range"])
    if high == inf:
        high = LOCKED_NM
    value_type = _VALUE_TYPES.get(field.type, float)
    return field.name, field.default, value_type, value_type(low), value_type(high)
