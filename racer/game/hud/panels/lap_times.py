"""The timing panel: position, lap and times."""

from math import ceil

from racer.api import Color, Frame, Palette
from racer.game.art.level_poster import JOKER
from racer.game.gfx.panel import Panel
from racer.race.rules import UNLIMITED_LAPS
from racer.race.time_format import format_time
from racer.replay.race_source import RaceSource

WIDTH = 236
_HEIGHT, _JOKER_HEIGHT = 104, 24


def has_joker(source: RaceSource) -> bool:
    """Whether the race has a joker to take."""
    route = source.level.route
    return bool(source.rules.jokers and route and any(branch.compulsory for branch in route.branches))


def is_ranked(frame: Frame, source: RaceSource) -> bool:
    """Whether a position means anything. After interval starts, the order on the road does not."""
    return source.rules.laps is not None and len(source.entrants) > 1 and "start_interval" not in frame


def progress(frame: Frame, source: RaceSource, miles: bool) -> tuple[str, str, str] | None:
    """The label, the figure and what follows it, of the lap or the distance to go. Free driving has none."""
    route, laps = source.level.route, source.rules.laps
    if laps is None:
        return None
    if not route or route.closed:
        return "LAP", f"{frame['lap']:.0f}", f"/{laps}" * (laps != UNLIMITED_LAPS)
    metres = max(0.0, route.length - frame["distance"])
    if metres < 500:
        return "TO GO", f"{10 * ceil(metres / (9.144 if miles else 10))}", " yd" if miles else " m"
    return "TO GO", f"{metres / (1609.344 if miles else 1000):.1f}", " mi" if miles else " km"


def joker_chip(frame: Frame, source: RaceSource) -> tuple[str, Color, bool]:
    """The words and the colour of the joker's chip, and whether it is lit."""
    due = bool(frame["jokers_due"])
    text = "JOKER TAKEN" if not due else "JOKER MISSED" if frame["finished"] else "JOKER TO TAKE"
    urgent = due and frame["lap"] == source.rules.laps
    text = "TAKE THE JOKER THIS LAP" if urgent and not frame["finished"] else text
    return text, Palette.BAD if urgent else JOKER, due


def size(source: RaceSource) -> tuple[int, int]:
    """The panel's size, which has a line more where there is a joker to take."""
    return WIDTH, _HEIGHT + _JOKER_HEIGHT * has_joker(source)


def draw_timing(panel: Panel, frame: Frame, source: RaceSource, miles: bool) -> None:
    """Draw the timing panel."""
    route = source.level.route
    if ranked := is_ranked(frame, source):
        _count(panel, 14, "POSITION", f"{frame['position']:.0f}", f"/{len(source.entrants)}")
    if words := progress(frame, source, miles):
        _count(panel, 124 if ranked else 14, *words)
    else:
        panel.text((14, 22), "OPEN GROUND" if "mode_title" in frame.labels else "FREE DRIVE", size=18)
        panel.text((14, 44), panel.fit(source.level.name, 12, 208), Palette.DIM, 12)
    panel.text((14, 82), format_time(frame["lap_time"]), size=22)
    for y, label, name in (
        ((74, "LAST", "last_lap"), (90, "BEST", "best_lap")) if route and route.closed else ()
    ):
        panel.text((124, y), label, Palette.DIM, 11)
        panel.text((222, y), format_time(frame[name]) if frame[name] else "-", size=13, align="right")
    if panel.height > _HEIGHT:
        panel.chip((12, _HEIGHT - 2, WIDTH - 24, 18), *joker_chip(frame, source))


def _count(panel: Panel, x: float, label: str, value: str, rest: str) -> None:
    panel.text((x, 16), label, Palette.DIM, 11)
    panel.text((x, 43), value, size=34)
    panel.text((x + panel.measure(value, 34) + 2, 49), rest, Palette.DIM, 18)
