"""The edits that the garage makes to the values on a table's axes."""

from typing import Literal, NamedTuple

from racer.api import Table
from racer.files.errors import InputError
from racer.game.garage.rows import step_for


class AxisPlace(NamedTuple):
    """The place of one value on an axis of a table, counting from 0."""

    axis: Literal["x", "y"]
    number: int

    def axis_of(self, table: Table) -> tuple[float, ...]:
        """Return all of the values on this axis of `table`."""
        return table.xs if self.axis == "x" else table.ys

    def value_in(self, table: Table) -> float:
        """Return the value at this place in `table`."""
        return self.axis_of(table)[self.number]


def with_axis_value(table: Table, place: AxisPlace, value: float) -> Table:
    """Return a copy of `table` with one axis value changed. Raises `InputError` unless the axis rises."""
    values = list(place.axis_of(table))
    before = values[: place.number]
    after = values[place.number + 1 :]
    if (before and value <= before[-1]) or (after and value >= after[0]):
        limits = []
        if before:
            limits.append(f"above {before[-1]:g}")
        if after:
            limits.append(f"below {after[0]:g}")
        raise InputError(f"{value:g} is out of order. This axis value must be {' and '.join(limits)}.")
    values[place.number] = value
    if place.axis == "x":
        return Table(values, table.ys, table.rows)
    return Table(table.xs, values, table.rows)


def nudged_axis_value(table: Table, stock: Table, place: AxisPlace, steps: int) -> float:
    """Return an axis value of `table` moved by `steps`, each about 1% of that axis in `stock`."""
    values = place.axis_of(stock)
    span = (values[-1] - values[0]) or abs(values[0]) or 1.0
    return round(place.value_in(table) + steps * step_for(span), 12)


def stock_axis_value(table: Table, stock: Table, place: AxisPlace) -> float:
    """Return the value that resetting an axis value gives. Raises `InputError` if `stock` has none."""
    if len(place.axis_of(stock)) != len(place.axis_of(table)):
        raise InputError("The stock table is of another size, so this axis value has no stock value.")
    return place.value_in(stock)
