"""The garage's editor for a table parameter: what the mouse, the keys and a pad do to its grid."""

from racer.api import Palette, ParamSpec, Point, Table
from racer.files.csv_table import parse_typed_number
from racer.files.errors import InputError
from racer.game.garage.lookups import Lookup
from racer.game.garage.markers import MarkedRow
from racer.game.garage.rows import BIG_STEP, LEFT, RIGHT, Setter, round_step
from racer.game.garage.table_axes import AxisPlace, nudged_axis_value, stock_axis_value, with_axis_value
from racer.game.garage.table_edits import Cell, Selection, edited, interpolated, nearest_cell, nudged
from racer.game.garage.table_grid import CELL_HEIGHT, TableGrid
from racer.game.gfx.panel import Panel
from racer.game.input.presses import Press

BUTTONS = ("Less", "More", "Interpolate", "Reset")
"""The buttons below the grid, which act on the selected cells."""
_BUTTON_WIDTH = (RIGHT - LEFT) / len(BUTTONS)
_MOVES = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
_CHARACTERS = {
    **{digit: digit for digit in "0123456789"},
    **{f"kp_{digit}": digit for digit in "0123456789"},
    **dict.fromkeys(("period", "comma", "kp_period"), "."),
    **dict.fromkeys(("minus", "kp_minus"), "-"),
}
"""The character that each key types into a cell, by the key's name."""
_MAX_TYPED = 12
_KEYS_HELP = (
    "Arrows move, and select with Shift. Type a number, or nudge with Page Up and Page Down."
    " Insert: interpolate. Delete: reset the cells."
)
_PAD_HELP = (
    "The d-pad moves. A starts and ends a selection. LB and RB nudge. Y: interpolate. X: reset the cells."
)
_AXIS_KEYS_HELP = (
    "An axis value. Type a number, or nudge with Page Up and Page Down. Insert: midway. Delete: reset it."
)
_AXIS_PAD_HELP = "An axis value. LB and RB nudge it. Y: midway between its neighbours. X: reset it."


class TableRow(MarkedRow):
    """A garage row that edits a table parameter. `stock` is the table that resetting a cell reads from."""

    marker_radius = 14.0

    def __init__(
        self,
        label: str,
        param: ParamSpec,
        value: Table,
        stock: Table,
        set_to: Setter,
        selection: Selection,
    ) -> None:
        super().__init__(label, param.help, value != stock)
        self._param = param
        self.value = value
        self._stock = stock
        self._set = set_to
        self.selection = selection
        selection.anchor = nearest_cell(value, *selection.anchor)
        selection.cursor = nearest_cell(value, *selection.cursor)
        self.grid = TableGrid(value, param, selection)
        self._buttons_top = self.grid.height + 5
        self.height = self._buttons_top + 24
        self.keys = "Click a cell, or press Enter. Delete: reset."
        if selection.editing:
            self.help = _PAD_HELP if selection.on_pad else _KEYS_HELP
            if selection.axis:
                self.help = _AXIS_PAD_HELP if selection.on_pad else _AXIS_KEYS_HELP
            self.keys = self._editing_hint()

    def _editing_hint(self) -> str:
        selection = self.selection
        if selection.typed:
            return f"Enter sets the {'axis value' if selection.axis else 'selected cells'}. Esc cancels."
        if selection.extending:
            return f"Selecting. {'A' if selection.on_pad else 'Enter'} ends the selection."
        leave = f"{'B' if selection.on_pad else 'Esc'} leaves the table."
        return leave if selection.axis else f"{leave} Go up or left to edit an axis."

    def marker_position(self, lookup: Lookup) -> tuple[Point, bool]:
        return self.grid.position_of(lookup.x, lookup.y)

    def button_center(self, name: str) -> Point:
        """Return the middle of one of `BUTTONS`, in panel units from the row's top left."""
        return LEFT + (BUTTONS.index(name) + 0.5) * _BUTTON_WIDTH, self._buttons_top + 9

    def draw(self, panel: Panel, top: float, focused: bool) -> None:
        is_editing = focused and self.selection.editing
        self._draw_label_and_value(panel, top + 14, self._summary() if is_editing else "", 12)
        self.grid.draw(panel, top, is_editing)
        for name in BUTTONS:
            x, y = self.button_center(name)
            box = (x - _BUTTON_WIDTH / 2 + 1, top + y - 9, _BUTTON_WIDTH - 2, 18)
            panel.chip(box, name, Palette.DIM, is_editing)

    def _summary(self) -> str:
        """Return the number being typed, the size of the selection, or the selected cell's exact value."""
        selection = self.selection
        if selection.typed:
            return f"Set to {selection.typed}|"
        if place := selection.axis_place:
            return f"axis {place.value_in(self.value):g}"
        if selection.anchor != selection.cursor:
            return f"{len(selection.rows) * len(selection.columns)} cells"
        return f"{self.value.rows[selection.cursor.row][selection.cursor.column]:g}"

    def key(self, key: str, shift: bool) -> bool:
        if key == "enter":
            self.selection.editing = True
        elif key == "delete":
            self._set(None)
        return key in ("enter", "delete")

    def takes(self, press: Press, is_garage_control: bool) -> bool:
        """Return whether `edit` should get a press, given whether the garage would otherwise use it."""
        self.selection.on_pad = press.pad is not None
        is_typing = press.pad is None and (press.control in _CHARACTERS or press.control == "backspace")
        return self.selection.editing and (is_garage_control or is_typing or press.menu_action == "back")

    def edit(self, press: Press) -> None:
        """Handle a press while the table is being edited."""
        selection = self.selection
        action = press.menu_action
        if press.control == "backspace":
            selection.typed = selection.typed[:-1]
        elif not action:
            selection.typed = (selection.typed + _CHARACTERS[press.control])[:_MAX_TYPED]
        elif selection.typed and action in ("back", "delete"):
            selection.typed = ""
        elif action == "back":
            self.lose_focus()
        elif selection.typed and action == "enter":
            self.finish_typing()
        elif selection.typed and action not in _MOVES:
            return
        elif action == "enter":
            selection.extending = not (selection.extending or selection.axis)
        elif action in _MOVES:
            self.finish_typing()
            self._move(action, press.shift or selection.extending)
        elif action in ("before", "after"):
            # Page Up and the right shoulder both mean more, though they turn pages in opposite directions.
            is_more = action == ("before" if press.pad is None else "after")
            self._act("More" if is_more else "Less", BIG_STEP if press.shift else 1)
        else:
            self._act("Interpolate" if action == "insert" else "Reset")

    def lose_focus(self) -> None:
        self.selection.editing = False
        self.selection.extending = False
        self.selection.typed = ""
        self.selection.axis = None

    def _move(self, direction: str, extends: bool) -> None:
        """Move the cursor one step. The x axis is above the first row, and the y axis left of the cells."""
        selection = self.selection
        row, column = selection.cursor
        if (selection.axis, direction) in (("x", "down"), ("y", "right")):
            selection.axis = None
        elif (selection.axis, direction) not in (("x", "up"), ("y", "left")):
            down, across = _MOVES[direction]
            row += down
            column += across
            if not (extends or selection.axis) and min(row, column) < 0:
                selection.axis = "x" if row < 0 else "y"
        self._move_to(nearest_cell(self.value, row, column), extends and not selection.axis)

    def _move_to(self, cell: Cell, extends: bool) -> None:
        self.selection.cursor = cell
        if not extends:
            self.selection.anchor = cell
        self.grid.reveal(cell)

    def _commit(self, table: Table) -> None:
        self.selection.extending = False
        if table != self.value:
            self._set(table)

    def finish_typing(self) -> None:
        """Set what is selected to the typed number, if any. Raises `InputError` if it is not allowed."""
        param = self._param
        selection = self.selection
        typed = selection.typed
        if not typed:
            return
        selection.typed = ""
        number = parse_typed_number(typed)
        if place := selection.axis_place:
            self._commit(with_axis_value(self.value, place, number))
            return
        if not param.min <= number <= param.max:
            raise InputError(f"{typed} is outside the range {param.min:g} to {param.max:g}")
        self._commit(edited(self.value, selection, param, lambda cell: number))

    def _act(self, button: str, steps: int = 1) -> None:
        """Do to the selection what one of `BUTTONS` does. `steps` is the size of a nudge."""
        table = self.value
        selection = self.selection
        param = self._param

        def stock_value(cell: Cell) -> float:
            return self._stock(table.xs[cell.column], table.ys[cell.row])

        if place := selection.axis_place:
            self._commit(with_axis_value(table, place, self._axis_value_after(button, steps, place)))
        elif button == "Reset":
            self._commit(edited(table, selection, param, stock_value))
        elif button == "Interpolate":
            if max(len(selection.rows), len(selection.columns)) < 3:
                raise InputError("Select three or more cells in a line, to interpolate between its ends.")
            self._commit(interpolated(table, selection, param))
        else:
            change = steps * round_step(param)
            self._commit(nudged(table, selection, param, change if button == "More" else -change))

    def _axis_value_after(self, button: str, steps: int, place: AxisPlace) -> float:
        """Return the value that one of `BUTTONS` gives to the axis value at `place`."""
        if button == "Reset":
            return stock_axis_value(self.value, self._stock, place)
        if button != "Interpolate":
            return nudged_axis_value(self.value, self._stock, place, steps if button == "More" else -steps)
        values = place.axis_of(self.value)
        if not 0 < place.number < len(values) - 1:
            raise InputError("The end of an axis has no two values to go between.")
        return round((values[place.number - 1] + values[place.number + 1]) / 2, 12)

    def press(self, at: Point, right_button: bool) -> None:
        """Handle a click on a cell, an axis value, a scrollbar or a button."""
        selection = self.selection
        grid = self.grid
        x, y = at
        was_editing = selection.editing
        selection.extending = False
        selection.typed = ""
        selection.editing = True
        selection.on_pad = False
        selection.dragged = ""
        if right_button or y < grid.top - CELL_HEIGHT:
            return
        if y >= self._buttons_top:
            if was_editing and LEFT <= x < RIGHT:
                self._act(BUTTONS[int((x - LEFT) / _BUTTON_WIDTH)])
        elif y >= grid.bottom or x >= grid.right:
            selection.dragged = "columns" if y >= grid.bottom else "rows"
            self.drag(at)
        else:
            self._start_selecting(at, was_editing)

    def _start_selecting(self, at: Point, was_editing: bool) -> None:
        """Select the cell at a point.

        A click on an axis value selects its whole row or column, and a second click the value itself.
        """
        selection = self.selection
        first = self.grid.cell_at(at)
        last = first
        if at[0] < self.grid.left:
            first = first._replace(column=0)
            last = last._replace(column=len(self.value.xs) - 1)
        if at[1] < self.grid.top:
            first = first._replace(row=0)
            last = last._replace(row=len(self.value.ys) - 1)
        is_second_click = was_editing and (first, last) == (selection.cursor, selection.anchor)
        is_on_x = at[1] < self.grid.top
        is_on_y = at[0] < self.grid.left
        selection.axis = None
        if is_second_click and is_on_x != is_on_y:
            selection.axis = "x" if is_on_x else "y"
            last = first
        selection.cursor = first
        selection.anchor = last
        if not (is_on_x or is_on_y):
            selection.dragged = "cells"

    def drag(self, at: Point) -> None:
        if self.selection.dragged == "cells":
            self._move_to(self.grid.cell_at(at), extends=True)
        elif self.selection.dragged:
            self.grid.drag_scrollbar(self.selection.dragged, at)

    def scroll(self, across: int, down: int) -> bool:
        before = self.selection.first_visible
        if self.selection.editing:
            self.grid.scroll_to(before.row + down, before.column + across)
        return self.selection.first_visible != before
