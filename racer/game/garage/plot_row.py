"""The garage's editor for curves and tables. A table is drawn as one line for each of its rows."""

from bisect import bisect_left
from dataclasses import dataclass
from math import dist

from racer.api import Curve, Palette, ParamSpec, Point, Table, clamp
from racer.game.art.brush import mix
from racer.game.garage.rows import BIG_STEP, RIGHT, Row, Setter, round_step, snap
from racer.game.gfx.panel import Panel

_LEFT = 52.0
_TOP = 30.0
_HEIGHT = 104.0
_GRAB_RADIUS = 12.0
_X_STEPS = 100


@dataclass
class Cursor:
    """Which point of a curve or table is selected in the garage, and whether it is being edited.

    This is kept outside `PlotRow`, because the garage rebuilds its rows after every change.
    """

    line: int = 0
    point: int = 0
    editing: bool = False
    held: bool = False
    top: float | None = None
    """The value at the top of the plot's y axis. It is kept fixed during a drag."""


class PlotRow(Row):
    """A garage row that plots a curve or table parameter as points that the player can drag.

    Every point can move up and down. A curve's points can also move sideways, except the first and last.
    """

    height = 158.0

    def __init__(
        self,
        label: str,
        param: ParamSpec,
        value: Curve | Table,
        changed: bool,
        set_to: Setter,
        cursor: Cursor,
    ) -> None:
        super().__init__(label, param.help, changed)
        self._param = param
        self.value = value
        self._set = set_to
        self._cursor = cursor
        self._xs = list(value.xs)
        self._lines = [list(value.ys)] if isinstance(value, Curve) else [list(row) for row in value.rows]
        self._span = (self._xs[-1] - self._xs[0]) or 1.0
        cursor.line = min(cursor.line, len(self._lines) - 1)
        cursor.point = min(cursor.point, len(self._xs) - 1)
        if cursor.top is None or not cursor.held:
            used = max(map(max, self._lines)) - param.min
            cursor.top = min(param.max, param.min + max(1.4 * used, (param.max - param.min) / 10))
        self._top = cursor.top
        self.keys = "Drag a point, or press Enter. Delete: reset."
        if cursor.editing:
            more = "Shift+sideways, Insert, Delete." if isinstance(value, Curve) else ""
            self.keys = f"Arrows pick and move. {more} Enter ends."

    def point_position(self, line: int, point: int) -> Point:
        """Return where a data point is drawn, in panel units from the row's top left corner.

        `line` is the index of a table row, or 0 for a curve. `point` is the index along that line.
        """
        up = (self._lines[line][point] - self._param.min) / (self._top - self._param.min)
        x = _LEFT + (RIGHT - _LEFT) * (self._xs[point] - self._xs[0]) / self._span
        return x, _TOP + _HEIGHT * (1 - up)

    def draw(self, panel: Panel, top: float, focused: bool) -> None:
        param = self._param
        cursor = self._cursor
        bottom = top + _TOP + _HEIGHT
        panel.rect((_LEFT - 6, top + _TOP - 6, RIGHT - _LEFT + 12, _HEIGHT + 12), Palette.PANEL, 5)
        for value, y in ((self._top, top + _TOP), (param.min, bottom)):
            panel.text((_LEFT - 10, y), f"{value:.4g}", Palette.DIM, 10, "right")
        panel.text((_LEFT, bottom + 14), f"{self._xs[0]:g}", Palette.DIM, 10)
        panel.text(((_LEFT + RIGHT) / 2, bottom + 14), param.x_label, Palette.DIM, 11, "center")
        panel.text((RIGHT, bottom + 14), f"{self._xs[-1]:g}", Palette.DIM, 10, "right")
        for line in range(len(self._lines)):
            color = mix(Palette.LOCK, (176, 132, 240), line / max(1, len(self._lines) - 1))
            positions = [
                (x, top + y) for x, y in (self.point_position(line, i) for i in range(len(self._xs)))
            ]
            panel.path(positions, color, 2)
            for at in positions:
                panel.circle(at, 3.5, color)
        text = ""
        if focused:
            x, y = self.point_position(cursor.line, cursor.point)
            panel.circle((x, top + y), 6, Palette.TORQUE if cursor.editing else Palette.TEXT, 2)
            row = f"{self.value.ys[cursor.line]:g} {param.y_label}, " if isinstance(self.value, Table) else ""
            text = f"{row}{self._xs[cursor.point]:g} : {self._lines[cursor.line][cursor.point]:.4g}"
        self._draw_label_and_value(panel, top + 14, text, 12)

    def _commit(self) -> None:
        value = self.value
        if isinstance(value, Curve):
            edited: Curve | Table = Curve(zip(self._xs, self._lines[0], strict=True))
        else:
            edited = Table(value.xs, value.ys, self._lines)
        if edited != value:
            self._set(edited)

    def _move_across(self, x: float) -> None:
        xs = self._xs
        index = self._cursor.point
        if isinstance(self.value, Curve) and 0 < index < len(xs) - 1:
            step = self._span / _X_STEPS
            x = float(f"{xs[0] + round((x - xs[0]) / step) * step:.10g}")
            if xs[index - 1] < x < xs[index + 1]:
                xs[index] = x

    def _add(self, x: float) -> None:
        if isinstance(self.value, Curve) and x not in self._xs:
            index = bisect_left(self._xs, x)
            self._cursor.point = index
            self._xs.insert(index, x)
            self._lines[0].insert(index, self.value(x))

    def _remove(self) -> None:
        if isinstance(self.value, Curve) and 0 < self._cursor.point < len(self._xs) - 1:
            del self._xs[self._cursor.point]
            del self._lines[0][self._cursor.point]

    def key(self, key: str, shift: bool) -> bool:
        cursor = self._cursor
        xs = self._xs
        cursor.held = False
        if key == "enter":
            cursor.editing = not cursor.editing
        elif not cursor.editing:
            if key == "delete":
                self._set(None)
            return key == "delete"
        elif key in ("up", "down"):
            line = self._lines[cursor.line]
            clicks = BIG_STEP if shift else 1
            if key == "down":
                clicks = -clicks
            line[cursor.point] = snap(self._param, line[cursor.point] + clicks * round_step(self._param))
        elif key in ("left", "right") and shift:
            self._move_across(xs[cursor.point] + (1 if key == "right" else -1) * self._span / _X_STEPS)
        elif key in ("left", "right"):
            order = cursor.line * len(xs) + cursor.point + (1 if key == "right" else -1)
            cursor.line, cursor.point = divmod(order % (len(xs) * len(self._lines)), len(xs))
        elif key == "insert":
            if cursor.point < len(xs) - 1:
                self._add((xs[cursor.point] + xs[cursor.point + 1]) / 2)
            else:
                self._add(xs[-1] + self._span / 4)
        elif key == "delete":
            self._remove()
        self._commit()
        return True

    def press(self, at: Point, right_button: bool) -> None:
        """Handle a click: left grabs the nearest point or adds one to a curve, and right removes a point."""
        cursor = self._cursor
        points = [(line, point) for line in range(len(self._lines)) for point in range(len(self._xs))]
        nearest = min(points, key=lambda point: dist(self.point_position(*point), at))
        cursor.held = False
        if dist(self.point_position(*nearest), at) < _GRAB_RADIUS:
            cursor.line, cursor.point = nearest
            cursor.held = not right_button
            if right_button:
                self._remove()
        elif isinstance(self.value, Curve) and not right_button and _LEFT < at[0] < RIGHT and at[1] > _TOP:
            self._add(float(f"{self._x_at(at):.4g}"))
            cursor.held = True
            self.drag(at)
            return
        self._commit()

    def _x_at(self, at: Point) -> float:
        return self._xs[0] + self._span * (at[0] - _LEFT) / (RIGHT - _LEFT)

    def drag(self, at: Point) -> None:
        cursor = self._cursor
        low = self._param.min
        if cursor.held:
            share = clamp(1 - (at[1] - _TOP) / _HEIGHT)
            self._lines[cursor.line][cursor.point] = snap(self._param, low + share * (self._top - low))
            self._move_across(self._x_at(at))
            self._commit()
