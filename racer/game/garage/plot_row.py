"""The garage's editor for a curve parameter."""

from bisect import bisect_left
from dataclasses import dataclass, field
from math import dist

from racer.api import Curve, Palette, ParamSpec, Point, clamp
from racer.game.garage.lookups import Lookup
from racer.game.garage.markers import MarkedRow
from racer.game.garage.rows import BIG_STEP, RIGHT, Setter, round_step, snap
from racer.game.garage.table_edits import Selection
from racer.game.gfx.panel import Panel

_LEFT = 52.0
_TOP = 30.0
_HEIGHT = 104.0
_GRAB_RADIUS = 12.0
_X_STEPS = 100


@dataclass
class Cursor:
    """Which point of a curve, or which cells of a table, are selected in the garage.

    This is kept outside the row, because the garage rebuilds its rows after every change.
    """

    point: int = 0
    editing: bool = False
    held: bool = False
    top: float | None = None
    """The value at the top of the plot's y axis. It is kept fixed during a drag."""
    cells: Selection = field(default_factory=Selection)


class PlotRow(MarkedRow):
    """A garage row that plots a curve parameter as points that the player can drag.

    Every point can move up and down. All but the first and last can also move sideways.
    """

    height = 158.0

    def __init__(
        self,
        label: str,
        param: ParamSpec,
        value: Curve,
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
        self._ys = list(value.ys)
        self._span = (self._xs[-1] - self._xs[0]) or 1.0
        cursor.point = min(cursor.point, len(self._xs) - 1)
        if cursor.top is None or not cursor.held:
            used = max(self._ys) - param.min
            cursor.top = min(param.max, param.min + max(1.4 * used, (param.max - param.min) / 10))
        self._top = cursor.top
        self.keys = "Drag a point, or press Enter. Delete: reset."
        if cursor.editing:
            self.keys = "Arrows pick and move. Shift+sideways, Insert, Delete. Enter ends."

    def _position(self, x: float, y: float) -> Point:
        up = (y - self._param.min) / (self._top - self._param.min)
        return _LEFT + (RIGHT - _LEFT) * (x - self._xs[0]) / self._span, _TOP + _HEIGHT * (1 - up)

    def point_position(self, point: int) -> Point:
        """Return where the point with an index is drawn, in panel units from the row's top left corner."""
        return self._position(self._xs[point], self._ys[point])

    def marker_position(self, lookup: Lookup) -> tuple[Point, bool]:
        x = clamp(lookup.x, self._xs[0], self._xs[-1])
        return self._position(x, self.value(x)), x == lookup.x

    def draw(self, panel: Panel, top: float, focused: bool) -> None:
        param = self._param
        cursor = self._cursor
        bottom = top + _TOP + _HEIGHT
        panel.rect((_LEFT - 6, top + _TOP - 6, RIGHT - _LEFT + 12, _HEIGHT + 12), Palette.PANEL, 5)
        for value, y in ((self._top, top + _TOP), (param.min, bottom)):
            panel.text((_LEFT - 10, y), f"{value:.4g}", Palette.DIM, 10, "right")
        panel.text((_LEFT, bottom + 14), f"{self._xs[0]:g}", Palette.DIM, 10)
        axes = f"{param.y_label} against {param.x_label or 'x'}" if param.y_label else param.x_label
        panel.text(((_LEFT + RIGHT) / 2, bottom + 14), panel.fit(axes, 11, 190), Palette.DIM, 11, "center")
        panel.text((RIGHT, bottom + 14), f"{self._xs[-1]:g}", Palette.DIM, 10, "right")
        positions = [(x, top + y) for x, y in map(self.point_position, range(len(self._xs)))]
        panel.path(positions, Palette.LOCK, 2)
        for at in positions:
            panel.circle(at, 3.5, Palette.LOCK)
        text = ""
        if focused:
            panel.circle(positions[cursor.point], 6, Palette.TORQUE if cursor.editing else Palette.TEXT, 2)
            text = f"{self._xs[cursor.point]:g} : {self._ys[cursor.point]:.4g}"
        self._draw_label_and_value(panel, top + 14, text, 12)

    def lose_focus(self) -> None:
        self._cursor.editing = False

    def _commit(self) -> None:
        edited = Curve(zip(self._xs, self._ys, strict=True))
        if edited != self.value:
            self._set(edited)

    def _move_across(self, x: float) -> None:
        xs = self._xs
        index = self._cursor.point
        if 0 < index < len(xs) - 1:
            step = self._span / _X_STEPS
            x = float(f"{xs[0] + round((x - xs[0]) / step) * step:.10g}")
            if xs[index - 1] < x < xs[index + 1]:
                xs[index] = x

    def _add(self, x: float) -> None:
        if x not in self._xs:
            index = bisect_left(self._xs, x)
            self._cursor.point = index
            self._xs.insert(index, x)
            self._ys.insert(index, self.value(x))

    def _remove(self) -> None:
        if 0 < self._cursor.point < len(self._xs) - 1:
            del self._xs[self._cursor.point]
            del self._ys[self._cursor.point]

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
            clicks = BIG_STEP if shift else 1
            if key == "down":
                clicks = -clicks
            moved = self._ys[cursor.point] + clicks * round_step(self._param)
            self._ys[cursor.point] = snap(self._param, moved)
        elif key in ("left", "right") and shift:
            self._move_across(xs[cursor.point] + (1 if key == "right" else -1) * self._span / _X_STEPS)
        elif key in ("left", "right"):
            cursor.point = (cursor.point + (1 if key == "right" else -1)) % len(xs)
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
        """Handle a click: left grabs the nearest point or adds one, and right removes a point."""
        cursor = self._cursor
        nearest = min(range(len(self._xs)), key=lambda point: dist(self.point_position(point), at))
        cursor.held = False
        if dist(self.point_position(nearest), at) < _GRAB_RADIUS:
            cursor.point = nearest
            cursor.held = not right_button
            if right_button:
                self._remove()
        elif not right_button and _LEFT < at[0] < RIGHT and at[1] > _TOP:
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
            self._ys[cursor.point] = snap(self._param, low + share * (self._top - low))
            self._move_across(self._x_at(at))
            self._commit()
