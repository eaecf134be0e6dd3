"""The layout and drawing of a table parameter as a coloured grid of numbers, which scrolls if it is large."""

from math import floor, log10

import numpy as np

from racer.api import Box, Color, Palette, ParamSpec, Point, Table, clamp
from racer.game.art.brush import mix
from racer.game.garage.rows import LEFT, RIGHT
from racer.game.garage.table_edits import Cell, Selection, nearest_cell
from racer.game.gfx.panel import Panel

MAX_VISIBLE_ROWS = 10
CELL_HEIGHT = 20.0
_TOP = 60.0
_TEXT_SIZE = 11
_DIGIT_WIDTH = 6.4
_CELL_PADDING = 7.0
_SCROLLBAR_ROOM = 9.0
_HEAT = ((30, 58, 122), (24, 104, 118), (128, 104, 26), (160, 48, 42))
"""The cells' colours, from the table's lowest value to its highest. White text is readable on all of them."""


def _heat(share: float) -> Color:
    position = share * (len(_HEAT) - 1)
    index = min(int(position), len(_HEAT) - 2)
    return mix(_HEAT[index], _HEAT[index + 1], position - index)


def _number_format(values: list[float]) -> str:
    """Return one format for all cells: enough decimals for three digits of the largest, or fewer if exact."""
    largest = max(map(abs, values)) or 1.0
    if not 1e-3 <= largest < 1e6:
        return ".3g"
    most = max(0, 2 - floor(log10(largest)))
    exact = (decimals for decimals in range(most) if all(round(each, decimals) == each for each in values))
    return f".{next(exact, most)}f"


def _width_for(texts: list[str]) -> float:
    return max(3, *map(len, texts)) * _DIGIT_WIDTH + _CELL_PADDING


class TableGrid:
    """The visible part of a table, with its axes. Positions are in panel units from the row's top left."""

    def __init__(self, table: Table, param: ParamSpec, selection: Selection) -> None:
        self._table = table
        self._param = param
        self._selection = selection
        values = [value for row in table.rows for value in row]
        self._lowest = min(values)
        self._highest = max(values)
        self._format = _number_format(values)
        self._x_texts = [f"{x:g}" for x in table.xs]
        self._y_texts = [f"{y:g}" for y in table.ys]
        self.row_count = min(len(table.ys), MAX_VISIBLE_ROWS)
        self.scrolls_down = self.row_count < len(table.ys)
        self.left = LEFT + _width_for(self._y_texts)
        self.right = RIGHT - _SCROLLBAR_ROOM if self.scrolls_down else RIGHT
        narrowest = _width_for([*self._x_texts, *(format(value, self._format) for value in values)])
        self.column_count = min(len(table.xs), int((self.right - self.left) / narrowest))
        self.scrolls_across = self.column_count < len(table.xs)
        self._cell_width = floor((self.right - self.left) / self.column_count)
        self.left = self.right - self._cell_width * self.column_count
        self.top = _TOP
        self.bottom = _TOP + self.row_count * CELL_HEIGHT
        self.height = self.bottom + _SCROLLBAR_ROOM if self.scrolls_across else self.bottom
        self.scroll_to(*selection.first_visible)

    def scroll_to(self, row: int, column: int) -> None:
        """Scroll a cell to the top left, or as near to there as the table's size allows."""
        self._selection.first_visible = Cell(
            int(clamp(row, 0, len(self._table.ys) - self.row_count)),
            int(clamp(column, 0, len(self._table.xs) - self.column_count)),
        )

    def reveal(self, cell: Cell) -> None:
        """Scroll just far enough to show `cell`."""
        first = self._selection.first_visible
        self.scroll_to(
            int(clamp(first.row, cell.row - self.row_count + 1, cell.row)),
            int(clamp(first.column, cell.column - self.column_count + 1, cell.column)),
        )

    def drag_scrollbar(self, which: str, at: Point) -> None:
        """Centre the thumb of a scrollbar on `at`. `which` is "rows" or "columns"."""
        row, column = self._selection.first_visible
        if which == "rows":
            share = (at[1] - self.top) / (self.bottom - self.top)
            row = round(share * len(self._table.ys) - self.row_count / 2)
        else:
            share = (at[0] - self.left) / (self.right - self.left)
            column = round(share * len(self._table.xs) - self.column_count / 2)
        self.scroll_to(row, column)

    def center(self, row: float, column: float) -> Point:
        """Return the middle of a cell, or a point between cells if the indexes are not whole."""
        first = self._selection.first_visible
        x = self.left + (column - first.column + 0.5) * self._cell_width
        y = self.top + (row - first.row + 0.5) * CELL_HEIGHT
        return x, y

    def cell_at(self, at: Point) -> Cell:
        """Return the cell at a point. Beyond an edge, this is the next cell out of view, if there is one."""
        first = self._selection.first_visible
        down = clamp((at[1] - self.top) / CELL_HEIGHT, -1, self.row_count)
        across = clamp((at[0] - self.left) / self._cell_width, -1, self.column_count)
        return nearest_cell(self._table, first.row + floor(down), first.column + floor(across))

    def position_of(self, x: float, y: float) -> tuple[Point, bool]:
        """Return the visible point nearest to the table's inputs `x` and `y`, and whether it is exact."""
        table = self._table
        row = float(np.interp(y, table.ys, range(len(table.ys))))
        column = float(np.interp(x, table.xs, range(len(table.xs))))
        exact = self.center(row, column)
        visible = (clamp(exact[0], self.left, self.right), clamp(exact[1], self.top, self.bottom))
        return visible, visible == exact

    def _box(self, top: float, rows: range, columns: range) -> Box:
        x, y = self.center(rows[0] - 0.5, columns[0] - 0.5)
        return x, top + y, len(columns) * self._cell_width - 1, len(rows) * CELL_HEIGHT - 1

    def draw(self, panel: Panel, top: float, shows_selection: bool) -> None:
        """Draw the grid in a row whose top edge is at `top`."""
        first = self._selection.first_visible
        rows = range(first.row, first.row + self.row_count)
        columns = range(first.column, first.column + self.column_count)
        selected_rows = range(0)
        selected_columns = range(0)
        if shows_selection and not self._selection.axis:
            selected_rows = _overlap(rows, self._selection.rows)
            selected_columns = _overlap(columns, self._selection.columns)
        self._draw_axis_names(panel, top)
        for column in columns:
            color = Palette.TORQUE if column in selected_columns else Palette.DIM
            x, _ = self.center(0, column)
            panel.text((x, top + self.top - 9), self._x_texts[column], color, _TEXT_SIZE, "center")
        for row in rows:
            color = Palette.TORQUE if row in selected_rows else Palette.DIM
            _, y = self.center(row, 0)
            panel.text((self.left - 5, top + y), self._y_texts[row], color, _TEXT_SIZE, "right")
            for column in columns:
                is_selected = row in selected_rows and column in selected_columns
                self._draw_cell(panel, top, Cell(row, column), is_selected)
        if selected_rows and selected_columns:
            x, y, width, height = self._box(top, selected_rows, selected_columns)
            corners = [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]
            panel.polygon(corners, Palette.TORQUE, 2)
        if shows_selection:
            self._draw_edited_axis_value(panel, top, rows, columns)
        self._draw_scrollbars(panel, top)

    def _draw_edited_axis_value(self, panel: Panel, top: float, rows: range, columns: range) -> None:
        """Highlight the axis value that is being edited, if it is among the visible `rows` or `columns`."""
        row, column = self._selection.cursor
        x, y = self.center(row, column)
        if self._selection.axis == "x" and column in columns:
            box = (x - self._cell_width / 2, top + self.top - 17, self._cell_width - 1, 16)
            panel.rect(box, Palette.TORQUE, 3)
            panel.text((x, top + self.top - 9), self._x_texts[column], Palette.PANEL, _TEXT_SIZE, "center")
        elif self._selection.axis == "y" and row in rows:
            panel.rect((LEFT, top + y - 9, self.left - LEFT - 2, 18), Palette.TORQUE, 3)
            panel.text((self.left - 5, top + y), self._y_texts[row], Palette.PANEL, _TEXT_SIZE, "right")

    def _draw_axis_names(self, panel: Panel, top: float) -> None:
        """Draw the name of each axis, with an arrow that points the way in which its values increase."""
        y = top + self.top - 25
        half = (RIGHT - LEFT) / 2 - 16
        panel.polygon([(LEFT, y - 3), (LEFT + 8, y - 3), (LEFT + 4, y + 4)], Palette.DIM)
        panel.text((LEFT + 12, y), panel.fit(self._param.y_label or "y", 11, half), Palette.TEXT, 11)
        panel.polygon([(RIGHT - 7, y - 4), (RIGHT - 7, y + 4), (RIGHT, y)], Palette.DIM)
        x_name = panel.fit(self._param.x_label or "x", 11, half)
        panel.text((RIGHT - 11, y), x_name, Palette.TEXT, 11, "right")

    def _draw_cell(self, panel: Panel, top: float, cell: Cell, is_selected: bool) -> None:
        value = self._table.rows[cell.row][cell.column]
        color = _heat((value - self._lowest) / ((self._highest - self._lowest) or 1.0))
        text_color = Palette.TEXT
        if is_selected and cell == self._selection.cursor:
            color = Palette.TEXT
            text_color = Palette.PANEL
        elif is_selected:
            color = mix(color, Palette.TEXT, 0.15)
        panel.rect(self._box(top, range(cell.row, cell.row + 1), range(cell.column, cell.column + 1)), color)
        x, y = self.center(*cell)
        panel.text((x, top + y), format(value, self._format), text_color, _TEXT_SIZE, "center")

    def _draw_scrollbars(self, panel: Panel, top: float) -> None:
        first = self._selection.first_visible
        box = (self.right + 4, top + self.top, 4, self.bottom - self.top)
        panel.scrollbar(box, first.row, self.row_count, len(self._table.ys))
        if self.scrolls_across:
            y = top + self.bottom + 3
            per_column = (self.right - self.left) / len(self._table.xs)
            panel.rect((self.left, y, self.right - self.left, 4), Palette.TRACK, 2)
            thumb = (self.left + first.column * per_column, y, self.column_count * per_column, 4)
            panel.rect(thumb, Palette.DIM, 2)


def _overlap(one: range, other: range) -> range:
    return range(max(one.start, other.start), min(one.stop, other.stop))
