"""The timing panel: position, lap and times."""

from math import ceil

from racer.api import Color, Frame, Palette
from racer.game.art.level_poster import JOKER
from racer.game.gfx.panel import Panel
from racer.race.rules import UNLIMITED_LAPS
from racer.race.time_format import format_time
from racer.replay.race_source import RaceSource

WIDTH = 236
_HEIGHT = 104
_JOKER_HEIGHT = 24
_TEN_YARDS_M = 9.144
_MILE_M = 1609.344


def has_joker(source: RaceSource) -> bool:
    """Return whether the race requires a joker lap."""
    route = source.level.route
    return bool(source.rules.jokers and route and any(branch.compulsory for branch in route.branches))


def is_ranked(frame: Frame, source: RaceSource) -> bool:
    """Return whether the HUD should show race positions.

    It should not in free driving, with only one car, or if the cars start at intervals, since their order on
    the road is then meaningless.
    """
    return source.rules.laps is not None and len(source.entrants) > 1 and "start_interval" not in frame


def progress(frame: Frame, source: RaceSource, miles: bool) -> tuple[str, str, str] | None:
    """Return the label, value and suffix that show the lap number or the distance to go.

    An example is ("LAP", "2", "/3"). In free driving, return None.
    """
    route = source.level.route
    laps = source.rules.laps
    if laps is None:
        return None
    if not route or route.closed:
        total = "" if laps == UNLIMITED_LAPS else f"/{laps}"
        return "LAP", f"{frame['lap']:.0f}", total
    metres = max(0.0, route.length - frame["distance"])
    if metres < 500:
        if miles:
            return "TO GO", f"{10 * ceil(metres / _TEN_YARDS_M)}", " yd"
        return "TO GO", f"{10 * ceil(metres / 10)}", " m"
    if miles:
        return "TO GO", f"{metres / _MILE_M:.1f}", " mi"
    return "TO GO", f"{metres / 1000:.1f}", " km"


def joker_chip(frame: Frame, source: RaceSource) -> tuple[str, Color, bool]:
    """Return the text and the colour of the joker lap indicator, and whether the indicator is lit."""
    due = bool(frame["jokers_due"])
    urgent = due and frame["lap"] == source.rules.laps
    if not due:
        text = "JOKER TAKEN"
    elif frame["finished"]:
        text = "JOKER MISSED"
    elif urgent:
        text = "TAKE THE JOKER THIS LAP"
    else:
        text = "JOKER TO TAKE"
    return text, Palette.BAD if urgent else JOKER, due


def size(source: RaceSource) -> tuple[int, int]:
    """Return the timing panel's size in panel units. A race with a joker lap needs an extra line."""
    if has_joker(source):
        return WIDTH, _HEIGHT + _JOKER_HEIGHT
    return WIDTH, _HEIGHT


def draw_timing(panel: Panel, frame: Frame, source: RaceSource, miles: bool) -> None:
    """Draw the engineer's timing panel: the position, the lap number and the lap times."""
    route = source.level.route
    ranked = is_ranked(frame, source)
    if ranked:
        _draw_counter(panel, 14, "POSITION", f"{frame['position']:.0f}", f"/{len(source.entrants)}")
    if words := progress(frame, source, miles):
        _draw_counter(panel, 124 if ranked else 14, *words)
    else:
        panel.text((14, 22), "OPEN GROUND" if "mode_title" in frame.labels else "FREE DRIVE", size=18)
        panel.text((14, 44), panel.fit(source.level.name, 12, 208), Palette.DIM, 12)
    panel.text((14, 82), format_time(frame["lap_time"]), size=22)
    if route and route.closed:
        for y, label, name in ((74, "LAST", "last_lap"), (90, "BEST", "best_lap")):
            panel.text((124, y), label, Palette.DIM, 11)
            panel.text((222, y), format_time(frame[name]) if frame[name] else "-", size=13, align="right")
    if panel.height > _HEIGHT:
        panel.chip((12, _HEIGHT - 2, WIDTH - 24, 18), *joker_chip(frame, source))


def _draw_counter(panel: Panel, x: float, label: str, value: str, suffix: str) -> None:
    panel.text((x, 16), label, Palette.DIM, 11)
    panel.text((x, 43), value, size=34)
    panel.text((x + panel.measure(value, 34) + 2, 49), suffix, Palette.DIM, 18)
