"""An overlay that shows, as a heat map, how a differential's lock depends on two input signals.

Each cell is computed by running a separate copy of the fitted differential, so the car is not affected.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from time import perf_counter

from racer.api import LOCKED_NM, Canvas, Color, Frame, Overlay, Palette, Spares, Table, clamp

from .color_scale import color_at

COLUMNS, ROWS = 17, 13
BOX = (52.0, 30.0, 153.0, 130.0)
CELL_WIDTH = BOX[2] / COLUMNS
CELL_HEIGHT = BOX[3] / ROWS
SETTLE_S = 0.5
BUDGET_S = 0.00012
"""Seconds that each redraw may spend computing cells of the heat map.

If the differential's code is slow, one heat map takes several redraws to complete.
"""
FIRST_BUDGET_S = 0.5
"""Seconds that the first redraw may spend computing cells, when there is no heat map to show yet."""
AXES = {
    "pedal": (-1.0, 1.0, "brake", "throttle"),
    "steer": (1.0, -1.0, "left", "right"),
    "speed_difference": (-40.0, 40.0, "-40", "40 rad/s"),
    "input_torque": (-500.0, 2000.0, "-500", "2000 Nm"),
    "throttle": (0.0, 1.0, "0", "1"),
    "brake": (0.0, 1.0, "0", "1"),
    "handbrake": (0.0, 1.0, "0", "1"),
    "speed": (0.0, 55.6, "0", "200 km/h"),
    "yaw_rate": (1.5, -1.5, "1.5", "-1.5 rad/s"),
    "slip_angle": (0.7, -0.7, "40°", "-40°"),
    "accel_x": (-15.0, 15.0, "-15", "15 m/s²"),
    "accel_y": (15.0, -15.0, "15", "-15 m/s²"),
    "rpm": (0.0, 8000.0, "0", "8000"),
}
"""The signals that an axis of the heat map can show, by name.

Each entry is (start value, end value, start label, end label). `pedal` combines both pedals, and runs from
full brake to full throttle.
"""
RELEASES = ("handbrake", "clutch")
"""The controls that make most centre differentials let go, whatever the other signals are.

The heat map is computed with them off, unless an axis shows one. Otherwise one tap would blank the whole map.
"""
NOTABLE_LOCK = 0.1
"""The difference between the heat map and the live lock above which the caption explains it."""
_RAMP = ((24, 30, 52), (30, 96, 150), Palette.LOCK, (236, 252, 255))
_SHADES = [color_at(_RAMP, step / 255) for step in range(256)]
_LEGEND = [[color_at(_RAMP, 1 - row / (ROWS - 1))] for row in range(ROWS)]


def _shade(lock: float) -> Color:
    return _SHADES[round(255 * clamp(lock))]


class LockMap(Overlay):
    title = "Lock map"
    key = "4"
    size = (236, 214)

    def __init__(self) -> None:
        self.show_locks([0.0] * (COLUMNS * ROWS))
        self.next_locks: list[float] = []
        self.frozen_signals: dict[str, float] = {}
        self.subject: object = None
        self.is_complete = False

    def show_locks(self, locks: list[float]) -> None:
        """Make `locks` the heat map that is drawn. They run in rows, from the bottom left."""
        self.locks = locks
        rows = [locks[row * COLUMNS : (row + 1) * COLUMNS] for row in range(ROWS)]
        self.colors = [tuple(_shade(lock) for lock in row) for row in reversed(rows)]
        self.table = Table(range(COLUMNS), range(ROWS), rows)
        """The heat map's lock at any column and row, which may be fractional."""

    def applies(self, frame: Frame) -> bool:
        return frame.spares is not None and any(part.slot == "differential" for part in frame.parts.values())

    def options(self, frame: Frame) -> Mapping[str, Sequence[str]]:
        fitted = [position for position, part in frame.parts.items() if part.slot == "differential"]
        return {
            "of": fitted,
            "across": [*list(AXES)[1:], "pedal"],
            "up": list(AXES),
        }

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        position, across, up = (self.chosen[name] for name in ("of", "across", "up"))
        if frame.spares is not None:
            self.probe(frame.spares, frame, position, across, up)
        x, y, _, height = BOX
        canvas.grid(BOX, self.colors)
        canvas.grid((213, y, 10, height), _LEGEND)
        if canvas.takes_text:
            self.draw_labels(canvas, frame, position, across, up)
        right = 0.5 + (COLUMNS - 1) * share_now(frame, position, across)
        above = 0.5 + (ROWS - 1) * share_now(frame, position, up)
        live_color = _shade(frame[f"{position}.lock"])
        for radius, color in ((8, Palette.PANEL), (6.5, Palette.TORQUE), (4, live_color)):
            canvas.circle((x + right * CELL_WIDTH, y + height - above * CELL_HEIGHT), radius, color)

    def draw_labels(self, canvas: Canvas, frame: Frame, position: str, across: str, up: str) -> None:
        """Draw the heading, the ends of the axes, and the two lines under the heat map."""
        x, y, width, height = BOX
        bottom = y + height
        canvas.text((12, 15), f"{frame.parts[position].id[:20]} lock", Palette.DIM, 12)
        canvas.text((224, 15), f"{100 * frame[f'{position}.lock']:.0f}%", Palette.LOCK, 14, "right")
        canvas.text((x, bottom + 10), AXES[across][2], Palette.DIM, 10)
        canvas.text((x + width, bottom + 10), AXES[across][3], Palette.DIM, 10, "right")
        canvas.text((x - 4, y + 5), AXES[up][3].split()[0], Palette.DIM, 10, "right")
        canvas.text((x - 4, bottom - 5), AXES[up][2], Palette.DIM, 10, "right")
        canvas.text((118, bottom + 26), self.caption(frame, position, across, up), size=11, align="center")
        canvas.text((118, bottom + 42), clutch_text(frame, position), Palette.TORQUE, 11, "center")

    def caption(self, frame: Frame, position: str, across: str, up: str) -> str:
        """Return the line under the heat map: the names of its axes, unless the map needs explaining."""
        if not self.is_complete:
            return f"Calculating, {len(self.next_locks) / len(self.locks):.0%}"
        live = frame[f"{position}.lock"]
        mapped = self.lock_at(share_now(frame, position, across), share_now(frame, position, up))
        differs = abs(mapped - live) > NOTABLE_LOCK
        for control in RELEASES:
            if differs and frame[control] > 0 and control not in (across, up):
                return f"Shown with the {control} off"
        if differs and frame.spares is not None:
            settled = frame.spares.ask(position, SETTLE_S).lock
            if abs(settled - live) > NOTABLE_LOCK / 2:
                return f"Lock lags the map: still {'opening' if live > settled else 'closing'}"
            if "pedal" in (across, up) and min(frame["throttle"], frame["brake"]) > 0:
                return "Shown for one pedal at a time"
            return "Map is catching up with the car"
        if max(self.locks) - min(self.locks) < 0.005:
            return "Neither axis changes the lock"
        return f"{up} over {across}"

    def lock_at(self, right: float, above: float) -> float:
        """Return the heat map's lock at a point, given as shares of its width and height from 0 to 1."""
        return self.table(right * (COLUMNS - 1), above * (ROWS - 1))

    def probe(self, spares: Spares, frame: Frame, position: str, across: str, up: str) -> None:
        """Compute more cells of the next heat map, and show that heat map once it is complete.

        Each cell is the lock that a copy of the differential at `position` gives. `across` and `up` name the
        signals on the x and y axes. The other signals in `AXES` are held fixed for a whole heat map, or their
        changes would show as stripes.
        """
        subject = (position, frame.parts[position].id, across, up)
        is_first = self.subject != subject
        self.subject = subject
        if is_first:
            self.show_locks([0.0] * (COLUMNS * ROWS))
            self.is_complete = False
        if is_first or not self.next_locks:
            self.next_locks = []
            self.frozen_signals = {
                axis: live_value(frame, position, axis) for axis in AXES if axis != "pedal"
            }
            self.frozen_signals |= dict.fromkeys(RELEASES, 0.0)
        cells = cell_signals(across, up)
        deadline = perf_counter() + (FIRST_BUDGET_S if is_first else BUDGET_S)
        while len(self.next_locks) < COLUMNS * ROWS:
            signals = self.frozen_signals | cells[len(self.next_locks)]
            self.next_locks.append(spares.ask(position, SETTLE_S, **signals).lock)
            if perf_counter() > deadline:
                return
        self.show_locks(self.next_locks)
        self.next_locks = []
        self.is_complete = True


def clutch_text(frame: Frame, position: str) -> str:
    """Return the torque that the clutch at `position` moves and can move, and the shaft that they are at."""
    capacity = frame[f"{position}.capacity_nm"]
    moved = round(abs(frame[f"{position}.clutch_nm"]))
    shaft = "propshaft" if position == "center" else "wheels"
    if capacity >= LOCKED_NM / 2:
        return f"solid, moves {moved} Nm at {shaft}"
    return f"moves {moved} of {round(capacity)} Nm at {shaft}"


@lru_cache(maxsize=8)
def cell_signals(across: str, up: str) -> list[dict[str, float]]:
    """Return the signals that each cell stands for, in rows from the bottom left, given the two axes."""
    return [
        signals_at(across, column / (COLUMNS - 1)) | signals_at(up, row / (ROWS - 1))
        for row in range(ROWS)
        for column in range(COLUMNS)
    ]


def signals_at(axis: str, share: float) -> dict[str, float]:
    """Return the signal values, by name, at the fraction `share` along the heat map's axis `axis`."""
    start, end = AXES[axis][:2]
    value = start + (end - start) * share
    return {"throttle": max(0.0, value), "brake": max(0.0, -value)} if axis == "pedal" else {axis: value}


def live_value(frame: Frame, position: str, axis: str) -> float:
    """Return the current value of the signal `axis` for the differential at `position`."""
    if axis == "pedal":
        return frame["throttle"] - frame["brake"]
    if axis == "input_torque":
        return frame[f"{position}.input_nm"]
    if axis == "speed_difference":
        return frame[f"{position}.slip"]
    return frame[axis]


def share_now(frame: Frame, position: str, axis: str) -> float:
    """Return where the signal `axis` is now on its heat map axis: 0 at the start, 1 at the end."""
    start, end = AXES[axis][:2]
    return clamp((live_value(frame, position, axis) - start) / (end - start))
