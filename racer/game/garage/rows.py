"""The garage's simple widgets, each one row high."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import floor, log10

from racer.api import Palette, ParamSpec, Point, Value, clamp
from racer.catalog.param_display import value_label, with_unit
from racer.files.errors import printable
from racer.game.gfx.panel import Panel
from racer.game.hud.workbench.dock import COLUMN_WIDTH
from racer.vehicle.parts.dials import turned

WIDTH = COLUMN_WIDTH
LEFT, RIGHT = 16.0, WIDTH - 20.0
BIG_STEP = 10
"""How many steps one key press changes a garage value by while Shift is held."""
_LEFT_ARROW_X = 146.0

Setter = Callable[[Value | None], None]
"""A callback that sets a parameter to a new value, or undoes the player's edit if given None."""


def step_for(span: float) -> float:
    """Return about 1% of `span`, rounded down to 1, 2 or 5 times a power of ten."""
    rough = span / 100
    power = 10.0 ** floor(log10(rough))
    return power * max(digit for digit in (1, 2, 5) if digit * power <= rough * 1.001)


def round_step(param: ParamSpec) -> float:
    """Return how much one key press changes a numeric parameter in the garage.

    This is `param.step` if that is set, and otherwise about 1% of the parameter's range.
    """
    step = param.step or step_for(param.max - param.min)
    return max(1, round(step)) if param.integer else step


def snap(param: ParamSpec, value: float) -> float:
    """Return `value` rounded to a multiple of the parameter's step and clamped to the parameter's range."""
    step = round_step(param)
    snapped = clamp(float(f"{round(value / step) * step:.10g}"), param.min, param.max)
    return round(snapped) if param.integer else snapped


class Row:
    """The base class of the garage's widgets.

    A row keeps no state, because all rows are rebuilt after every change. Key names are `left`, `right`,
    `up`, `down`, `enter`, `insert` and `delete`. Mouse positions are relative to the top of the row.
    """

    height = 28.0
    keys = ""
    """A hint about which keys work on the row."""
    flag = ""
    """The command-line flag that would set this row's current value."""

    def __init__(self, label: str, help: str = "", changed: bool = False) -> None:
        self.label = label
        self.help = help
        self.changed = changed

    def draw(self, panel: Panel, top: float, focused: bool) -> None:
        """Draw the row. The base class draws only the label."""
        color = Palette.TORQUE if self.changed else Palette.TEXT
        panel.text((LEFT, top + 14), panel.fit(self.label, 13, 200), color, 13)

    def _draw_label_and_value(self, panel: Panel, y: float, value: str, size: float) -> None:
        """Draw `value` at the right of the row, and the label in the remaining space."""
        value = panel.fit(value, size, 170)
        label = panel.fit(self.label, 13, RIGHT - LEFT - panel.measure(value, size) - 8)
        panel.text((LEFT, y), label, Palette.TORQUE if self.changed else Palette.TEXT, 13)
        panel.text((RIGHT, y), value, Palette.LOCK, size, "right")

    def key(self, key: str, shift: bool) -> bool:
        """Handle a key, and return whether it was used."""
        return False

    def press(self, at: Point, right_button: bool) -> None:
        """Handle a mouse press on the row."""

    def drag(self, at: Point) -> None:
        """Handle a mouse move while the button is held down after a press on the row."""

    def scroll(self, across: int, down: int) -> bool:
        """Handle clicks of the mouse wheel while the row has the focus, and return whether they were used."""
        return False

    def finish_typing(self) -> None:
        """Apply any number that is being typed. Raises `InputError` if the number is not allowed."""

    def lose_focus(self) -> None:
        """Stop editing, because another row was clicked."""


class Label(Row):
    """A row that only names something, and so never takes the focus."""


class Button(Row):
    """A row that runs an action."""

    keys = "Press Enter to do this."

    def __init__(self, label: str, help: str, act: Callable[[], None], note: str = "") -> None:
        super().__init__(label, help)
        self._act = act
        self._note = note

    def draw(self, panel: Panel, top: float, focused: bool) -> None:
        super().draw(panel, top, focused)
        panel.chip((RIGHT - 64, top + 5, 64, 18), self._note, Palette.TORQUE, focused)

    def key(self, key: str, shift: bool) -> bool:
        if key == "enter":
            self._act()
        return key == "enter"

    def press(self, at: Point, right_button: bool) -> None:
        self._act()


class Choice(Row):
    """A row that cycles through a list of options. Shift moves ten options at a time."""

    keys = "Left and right change it."

    def __init__(
        self,
        label: str,
        help: str,
        options: Sequence[str],
        now: str,
        pick: Callable[[str], None],
        changed: bool = False,
    ) -> None:
        super().__init__(label, help, changed)
        self._options = options
        self.value = now
        self._pick = pick

    def draw(self, panel: Panel, top: float, focused: bool) -> None:
        color = Palette.TORQUE if self.changed else Palette.TEXT
        panel.text((LEFT, top + 14), panel.fit(self.label, 13, 122), color)
        value = panel.fit(self.value, 13, RIGHT - 172)
        panel.text(((RIGHT + _LEFT_ARROW_X) / 2, top + 14), value, Palette.LOCK, 13, "center")
        for x, side in ((_LEFT_ARROW_X, 1), (RIGHT, -1)):
            panel.polygon([(x, top + 14), (x + 7 * side, top + 9), (x + 7 * side, top + 19)], Palette.DIM)

    def _step(self, steps: int) -> None:
        index = self._options.index(self.value) if self.value in self._options else 0
        self._pick(self._options[(index + steps) % len(self._options)])

    def key(self, key: str, shift: bool) -> bool:
        step = {"left": -1, "right": 1, "enter": 1}.get(key, 0)
        if not step:
            return False
        if shift and len(self._options) > BIG_STEP:
            step *= BIG_STEP
        self._step(step)
        return True

    def press(self, at: Point, right_button: bool) -> None:
        if at[0] > _LEFT_ARROW_X - 10:
            self._step(-1 if at[0] < (RIGHT + _LEFT_ARROW_X) / 2 else 1)


class Slider(Row):
    """A garage row with a slider for a number. A tick marks `stock`, the unmodified car's value."""

    height = 38.0
    keys = "Left and right, with Shift for more. Delete: reset."

    def __init__(
        self, label: str, unit: str, param: ParamSpec, value: float, stock: float, set_to: Setter
    ) -> None:
        super().__init__(label, param.help, value != stock)
        number = with_unit(f"{value:.5g}", unit)
        word = value_label(param, value)
        self.text = f"{word} ({number})" if word else number
        self._param = param
        self.value = value
        self._stock = stock
        self._set = set_to

    def _x(self, value: float) -> float:
        return LEFT + (RIGHT - LEFT) * clamp((value - self._param.min) / (self._param.max - self._param.min))

    def draw(self, panel: Panel, top: float, focused: bool) -> None:
        self._draw_label_and_value(panel, top + 12, self.text, 13)
        panel.rect((LEFT, top + 25, RIGHT - LEFT, 5), Palette.TRACK, 2)
        panel.rect((LEFT, top + 25, self._x(self.value) - LEFT, 5), Palette.LOCK, 2)
        panel.line((self._x(self._stock), top + 22), (self._x(self._stock), top + 33), Palette.DIM, 2)
        panel.circle((self._x(self.value), top + 27), 6, Palette.TEXT)

    def key(self, key: str, shift: bool) -> bool:
        if key == "delete":
            self._set(None)
        elif key in ("left", "right"):
            clicks = BIG_STEP if shift else 1
            if key == "left":
                clicks = -clicks
            self._set(turned(replace(self._param, step=round_step(self._param)), self.value, clicks))
        return key in ("delete", "left", "right")

    def press(self, at: Point, right_button: bool) -> None:
        if right_button:
            self._set(None)
        else:
            self.drag(at)

    def drag(self, at: Point) -> None:
        param = self._param
        value = snap(param, param.min + (param.max - param.min) * (at[0] - LEFT) / (RIGHT - LEFT))
        if value != self.value:
            self._set(value)


class TextField(Row):
    """A garage row in which the player types text.

    While it is not being edited, the row displays `shown`. When editing starts, the field contains `text`.
    Enter passes the typed text, of at most `limit` characters, to `commit`, which may return a message to
    display.
    """

    keys = "Enter to type, and Enter again to keep it."

    def __init__(
        self, label: str, help: str, text: str, shown: str, commit: Callable[[str], str | None], limit: int
    ) -> None:
        super().__init__(label, help)
        self.text = text
        self._shown = shown
        self.commit = commit
        self.limit = limit
        self.typed: str | None = None
        """The text typed so far, or None if the field is not being edited."""

    def draw(self, panel: Panel, top: float, focused: bool) -> None:
        label = panel.fit(self.label, 13, 110)
        left = max(90.0, LEFT + panel.measure(label, 13) + 8)
        panel.text((LEFT, top + 14), label, Palette.TORQUE if self.changed else Palette.TEXT, 13)
        panel.rect((left, top + 4, RIGHT - left, 20), Palette.PANEL if focused else Palette.TRACK, 4)
        text = self._shown if self.typed is None else self.typed[-24:] + "|"
        color = Palette.DIM if self.typed is None else Palette.LOCK
        panel.text((left + 6, top + 14), panel.fit(printable(text), 13, RIGHT - left - 10), color)

    def key(self, key: str, shift: bool) -> bool:
        if key == "enter":
            self.typed = self.text
        return key == "enter"

    def press(self, at: Point, right_button: bool) -> None:
        self.typed = self.text
