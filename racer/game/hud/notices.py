"""Words across the middle of the view: the countdown, the keys, warnings and faults."""

import textwrap
from functools import lru_cache
from math import ceil

from racer.api import Color, Frame, Palette
from racer.files.errors import printable
from racer.files.faults import Fault
from racer.game.keys import KEY_HINTS
from racer.game.panel import Panel
from racer.race.race import Race
from racer.race.racer import Racer
from racer.race.rules import clock

GO_S = 0.9
LAP_NOTICE_S = 2.5
FAULT_WIDTH = 610


def notice(frame: Frame, race: Race, racer: Racer) -> tuple[str, str, Color] | None:
    """The headline, small print and colour of what the driver most needs to know now."""
    time = frame["time"]
    if time < 0:
        return str(ceil(-time)), f"{race.level.name}  ·  {racer.vehicle.build.name}", Palette.TEXT
    if time < GO_S and race.rules.countdown_s:
        return "GO", "", Palette.GOOD
    if racer.finish_time is not None:
        return None
    if racer.progress and racer.progress.cut and race.rules.laps is not None:
        return "OFF THE ROUTE", "Go back, or press R", Palette.BAD
    if frame["wrong_way"] and race.rules.laps is not None:
        return "WRONG WAY", "Turn round, or press R", Palette.BAD
    if racer.laps and time - racer.lap_started < LAP_NOTICE_S:
        best = len(racer.laps) > 1 and racer.laps[-1] == min(racer.laps)
        final = "Final lap" if len(racer.laps) + 1 == race.rules.laps else ""
        small = "  ·  ".join(filter(None, ("Best lap" if best else "", final)))
        return clock(racer.laps[-1]), small, Palette.GOOD if best else Palette.TEXT
    return None


@lru_cache(maxsize=4)
def notice_panel(headline: str, small: str, color: Color, scale: float) -> Panel:
    """A notice, drawn."""
    size = 58 if len(headline) < 3 else 32
    ruler = Panel(1, 1, scale)
    small = ruler.fit(small, 14, 560)
    panel = Panel(
        max(ruler.measure(headline, size), ruler.measure(small, 14)) + 48, size + 22 + 22 * bool(small), scale
    )
    panel.text((panel.width / 2, 12 + size / 2), headline, color, size, "center")
    panel.text((panel.width / 2, size + 25), small, Palette.DIM, 14, "center")
    return panel


@lru_cache(maxsize=2)
def keys_panel(scale: float) -> Panel:
    """The keys, as shown on the grid."""
    columns, width = 2, 270
    panel = Panel(columns * width + 14, 16 + 24 * ceil(len(KEY_HINTS) / columns), scale)
    for index, (keys, meaning) in enumerate(KEY_HINTS):
        row, column = divmod(index, columns)
        x, y = 12 + column * width, 11 + 24 * row
        panel.chip((x, y, 94, 18), keys, Palette.TEXT)
        panel.text((x + 102, y + 9), meaning, size=13)
    return panel


@lru_cache(maxsize=2)
def fault_panel(fault: Fault, others: int, scale: float) -> Panel:
    """The latest fault, with its file and line."""
    lines = textwrap.wrap(fault.message, 82, max_lines=3, placeholder=" …")
    panel = Panel(FAULT_WIDTH, 52 + 16 * len(lines), scale, 245)
    room = FAULT_WIDTH - 36
    panel.rect((8, 8, 4, panel.height - 16), Palette.BAD, 2)
    title = f"{fault.part} failed" + (f"  (and {others} more)" if others else "")
    panel.text((22, 17), panel.fit(title, 14, room), Palette.BAD, 14)
    for number, line in enumerate(lines):
        panel.text((22, 36 + 16 * number), panel.fit(line, 13, room))
    place = printable(f"{fault.file}, line {fault.line}" if fault.line else fault.file)
    panel.text((22, panel.height - 14), place if len(place) < 84 else "…" + place[-83:], Palette.TORQUE, 12)
    return panel


@lru_cache(maxsize=2)
def status_panel(words: str, scale: float) -> Panel:
    """One line about the game."""
    ruler = Panel(1, 1, scale)
    words = ruler.fit(words, 14, FAULT_WIDTH - 28)
    panel = Panel(ruler.measure(words, 14) + 28, 30, scale)
    panel.text((14, 15), words, Palette.GOOD, 14)
    return panel
