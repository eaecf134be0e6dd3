"""Notices across the middle of the view: key hints, warnings and faults."""

import textwrap
from functools import lru_cache
from typing import Protocol

from racer.api import Color, Frame, Palette
from racer.files.errors import printable
from racer.files.faults import Fault
from racer.game.gfx.panel import Panel
from racer.game.preferences.control_names import UNBOUND
from racer.race.results import sentence
from racer.race.time_format import format_time
from racer.replay.race_source import RaceSource

LAP_NOTICE_S = 2.5
FAULT_WIDTH = 610
_STEERING_HINTS = (
    ("accelerate", "Accelerate"),
    ("brake", "Brake, reverse"),
    ("left", "Left"),
    ("right", "Right"),
)
_OTHER_HINTS = (
    ("handbrake", "Handbrake"),
    ("rescue", "Back on the road"),
    ("pause", "Pause"),
    ("garage", "Garage"),
    ("camera", "Camera"),
    ("hud", "HUD"),
    ("help", "All controls"),
)


class ControlNamer(Protocol):
    """A function that names the control for an action, as `PlayerDriver.label` does."""

    def __call__(self, action: str, every: bool = False) -> str: ...


def notice(
    frame: Frame, source: RaceSource, rescue: str, rescue_cost: str, lap_praise: str
) -> tuple[str, str, Color] | None:
    """Return (headline, small print, colour) for the driver's most important notice, or None.

    Examples are "STUCK" and "WRONG WAY". `rescue` names the control that puts the car back on the road, and
    `rescue_cost` describes any penalty for using it. `lap_praise` is text to show under a lap time in place
    of "Best lap".
    """
    rules = source.rules
    or_rescue = "" if rescue in ("", UNBOUND) else f", or hold {rescue}"
    if frame["finished"]:
        return "OUT", sentence(frame.labels.get("reason", "")), Palette.BAD
    # A car in neutral needs a gear and not a rescue, and the hint about the gears says so.
    if frame.get("stuck") and rescue and frame.get("gear") != 0:
        if rescue == UNBOUND:
            return "STUCK", "Set a key for Back on the road in Settings", Palette.TORQUE
        if rescue_cost:
            return "STUCK", f"Hold {rescue} for a rescue: {rescue_cost}", Palette.TORQUE
        return "STUCK", f"Press {rescue} to get back on the road", Palette.TORQUE
    if frame.get("stalled"):
        return "STALLED", "A hard hit cuts the power", Palette.BAD
    if frame["off_route"] and rules.laps is not None:
        return "OFF THE ROUTE", f"Go back{or_rescue}", Palette.BAD
    if frame["wrong_way"] and rules.laps is not None:
        return "WRONG WAY", f"Turn round{or_rescue}", Palette.BAD
    if frame["last_lap"] and frame["lap_time"] < LAP_NOTICE_S:
        praise = lap_praise
        if not praise and frame["lap"] > 2 and frame["last_lap"] == frame["best_lap"]:
            praise = "Best lap"
        remarks = [praise] if praise else []
        if frame["lap"] == rules.laps:
            remarks.append("Final lap")
        color = Palette.GOOD if praise else Palette.TEXT
        return format_time(frame["last_lap"]), "  ·  ".join(remarks), color
    return None


def key_hints(control_for: ControlNamer, shared: bool) -> tuple[tuple[str, str], ...]:
    """Return the (control name, meaning) pairs to show as hints at the start of a race.

    If `shared` is true, as in split screen, only the driving controls are listed.
    """
    hints = [(control_for(action, every=True), text) for action, text in _STEERING_HINTS]
    other_hints = _OTHER_HINTS[:2] if shared else _OTHER_HINTS
    hints += [(control_for(action), text) for action, text in other_hints]
    return tuple(hints)


@lru_cache(maxsize=8)
def notice_panel(headline: str, small: str, color: Color, scale: float) -> Panel:
    """Return a panel that shows a headline, with the text `small` below in small print."""
    size = 36
    ruler = Panel(1, 1, scale)
    small = ruler.fit(small, 14, 290)
    width = max(ruler.measure(headline, size), ruler.measure(small, 14)) + 48
    height = size + (44 if small else 22)
    panel = Panel(width, height, scale)
    panel.rect((0, 0, panel.width, 4), color, 2)
    panel.text((panel.width / 2, 13 + size / 2), headline, color, size, "center")
    panel.text((panel.width / 2, size + 25), small, Palette.DIM, 14, "center")
    return panel


@lru_cache(maxsize=4)
def keys_panel(hints: tuple[tuple[str, str], ...], scale: float) -> Panel:
    """Return the panel of key hints that is shown on the starting grid, in two rows."""
    ruler = Panel(1, 1, scale)
    rows = (hints[: len(hints) // 2], hints[len(hints) // 2 :])
    widths = [
        [(ruler.measure(keys, 11) + 12, ruler.measure(text, 12) + 17) for keys, text in row] for row in rows
    ]
    totals = [sum(map(sum, row)) - 12 for row in widths]
    panel = Panel(max(totals) + 14, 50, scale)
    for number, row in enumerate(rows):
        x, y = (panel.width - totals[number]) / 2, 6 + 21 * number
        for (keys, meaning), (chip, words) in zip(row, widths[number], strict=True):
            panel.chip((x, y, chip, 17), keys, Palette.TEXT)
            panel.text((x + chip + 5, y + 8.5), meaning, size=12)
            x += chip + words
    return panel


@lru_cache(maxsize=4)
def name_panel(name: str, color: Color, scale: float) -> Panel:
    """Return a panel with a player's name and colour, which labels that player's part of a split screen."""
    panel = Panel(Panel(1, 1, scale).measure(name, 16) + 46, 30, scale)
    panel.circle((17, 15), 8.5, Palette.TEXT)
    panel.circle((17, 15), 7, color)
    panel.text((32, 15), name, size=16)
    return panel


@lru_cache(maxsize=2)
def fault_panel(fault: Fault, others: int, scale: float) -> Panel:
    """Return a panel that shows a plugin's error, with its file and line.

    `others` is the number of further errors, which are counted but not shown.
    """
    lines = textwrap.wrap(fault.message, 82, max_lines=3, placeholder=" …")
    panel = Panel(FAULT_WIDTH, 52 + 16 * len(lines), scale, 245)
    room = FAULT_WIDTH - 36
    panel.rect((8, 8, 4, panel.height - 16), Palette.BAD, 2)
    title = f"{fault.part} failed" + (f"  (and {others} more)" if others else "")
    panel.text((22, 17), panel.fit(title, 14, room), Palette.BAD, 14)
    for number, line in enumerate(lines):
        panel.text((22, 36 + 16 * number), panel.fit(line, 13, room))
    location = printable(f"{fault.file}, line {fault.line}" if fault.line else fault.file)
    if len(location) >= 84:
        location = "…" + location[-83:]
    panel.text((22, panel.height - 14), location, Palette.TORQUE, 12)
    return panel


@lru_cache(maxsize=2)
def status_panel(text: str, scale: float, color: Color = Palette.GOOD, width: float = FAULT_WIDTH) -> Panel:
    """Return a panel that shows a status message, in as many as three lines of at most `width` units."""
    ruler = Panel(1, 1, scale)
    lines = ruler.wrap(text, 14, min(width, FAULT_WIDTH) - 28, 3)
    panel = Panel(max(ruler.measure(line, 14) for line in lines) + 28, 11 + 19 * len(lines), scale)
    for number, line in enumerate(lines):
        panel.text((14, 15 + 19 * number), line, color, 14)
    return panel
