"""A bounded cache whose values are supplied from outside."""

from typing import Generic, TypeVar

Name = TypeVar("Name")
Value = TypeVar("Value")


class RecentItems(Generic[Name, Value]):
    """A mapping that keeps only the `capacity` values that were used most recently."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._values: dict[Name, Value] = {}

    def get(self, name: Name) -> Value | None:
        """Return the value for `name`, or None if there is none."""
        value = self._values.pop(name, None)
        if value is not None:
            self._values[name] = value
        return value

    def add(self, name: Name, value: Value) -> Value:
        """Store `value` and return it."""
        self._values[name] = value
        if len(self._values) > self._capacity:
            del self._values[next(iter(self._values))]
        return value
