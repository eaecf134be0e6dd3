"""A selection of cells in a table parameter, and the edits that the garage makes to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from racer.api import ParamSpec, Table, clamp
from racer.game.garage.table_axes import AxisPlace


class Cell(NamedTuple):
    """The place of one value in a table, counting from 0."""

    row: int
    column: int


_FIRST_CELL = Cell(0, 0)


@dataclass
class Selection:
    """The rectangle of cells between `anchor` and `cursor`, and the state of the grid that shows it."""

    anchor: Cell = _FIRST_CELL
    cursor: Cell = _FIRST_CELL
    first_visible: Cell = _FIRST_CELL
    """The cell that is scrolled to the grid's top left."""
    editing: bool = False
    axis: Literal["x", "y"] | None = None
    """The axis whose value in the cursor's column or row is being edited, instead of any cells."""
    extending: bool = False
    """Whether the arrows extend the selection without Shift, which a pad does not have."""
    typed: str = ""
    """The number typed so far."""
    dragged: str = ""
    """What the mouse is dragging: "cells", the scrollbar of the "rows" or the "columns", or nothing."""
    on_pad: bool = False
    """Whether the last press came from a pad, so that the hint should name its buttons."""

    @property
    def axis_place(self) -> AxisPlace | None:
        """The place of the axis value that is being edited, if any."""
        if self.axis is None:
            return None
        return AxisPlace(self.axis, self.cursor.column if self.axis == "x" else self.cursor.row)

    @property
    def rows(self) -> range:
        """The indexes of the selected rows."""
        return range(min(self.anchor.row, self.cursor.row), max(self.anchor.row, self.cursor.row) + 1)

    @property
    def columns(self) -> range:
        """The indexes of the selected columns."""
        ends = (self.anchor.column, self.cursor.column)
        return range(min(ends), max(ends) + 1)


def nearest_cell(table: Table, row: int, column: int) -> Cell:
    """Return the cell of `table` that is nearest to a place which may be outside it."""
    return Cell(int(clamp(row, 0, len(table.ys) - 1)), int(clamp(column, 0, len(table.xs) - 1)))


def edited(table: Table, selection: Selection, param: ParamSpec, value_of: Callable[[Cell], float]) -> Table:
    """Return a copy of `table` with each selected cell set to `value_of(cell)`, within the allowed range."""
    rows = [list(row) for row in table.rows]
    for row in selection.rows:
        for column in selection.columns:
            rows[row][column] = clamp(value_of(Cell(row, column)), param.min, param.max)
    return Table(table.xs, table.ys, rows)


def nudged(table: Table, selection: Selection, param: ParamSpec, change: float) -> Table:
    """Return a copy of `table` with `change` added to each selected cell."""

    def value_of(cell: Cell) -> float:
        return round(table.rows[cell.row][cell.column] + change, 12)

    return edited(table, selection, param, value_of)


def interpolated(table: Table, selection: Selection, param: ParamSpec) -> Table:
    """Return a copy of `table` in which the selection runs in straight lines between its corner cells.

    The lines are straight against the axes' values, which need not be evenly spaced.
    """
    rows = _ends(selection.rows)
    columns = _ends(selection.columns)
    corners = Table(
        [table.xs[column] for column in columns],
        [table.ys[row] for row in rows],
        [[table.rows[row][column] for column in columns] for row in rows],
    )

    def value_of(cell: Cell) -> float:
        if cell.row in rows and cell.column in columns:
            return table.rows[cell.row][cell.column]
        return float(f"{corners(table.xs[cell.column], table.ys[cell.row]):.5g}")

    return edited(table, selection, param, value_of)


def _ends(indexes: Sequence[int]) -> list[int]:
    return sorted({indexes[0], indexes[-1]})
