"""The racing HUD's small timing and speed panels."""

from racer.api import Frame, Palette
from racer.game.gfx.panel import Panel
from racer.game.hud.panels import lap_times, speedometer
from racer.race.time_format import format_time
from racer.replay.race_source import RaceSource

WIDTH = 168
DASH_SIZE = (WIDTH, 72)
_TIMING_HEIGHT = 54
_JOKER_HEIGHT = 20
_RIGHT = WIDTH - 9
_SEGMENTS = 19


def timing_size(source: RaceSource) -> tuple[int, int]:
    """Return the small timing panel's size in panel units. A race with a joker lap needs an extra line."""
    if lap_times.has_joker(source):
        return WIDTH, _TIMING_HEIGHT + _JOKER_HEIGHT
    return WIDTH, _TIMING_HEIGHT


def draw_timing(panel: Panel, frame: Frame, source: RaceSource, miles: bool) -> None:
    """Draw the position, the lap number and the lap time. With no position to show, the time is larger."""
    time = format_time(frame["lap_time"])
    if progress := lap_times.progress(frame, source, miles):
        label, value, suffix = progress
        words = f"{label} {value}{suffix}"
    else:
        words = source.level.name.upper()
    if lap_times.is_ranked(frame, source):
        place = f"{frame['position']:.0f}"
        panel.text((7, 28), place, Palette.TORQUE, 40)
        panel.text((8 + panel.measure(place, 40), 37), f"/{len(source.entrants)}", Palette.DIM, 13)
        panel.text((_RIGHT, 14), words, Palette.DIM, 12, "right")
        panel.text((_RIGHT, 36), time, size=21, align="right")
    else:
        panel.text((9, 12), panel.fit(words, 12, WIDTH - 18), Palette.DIM, 12)
        panel.text((7, 36), time, size=27)
    if panel.height > _TIMING_HEIGHT:
        panel.chip((5, _TIMING_HEIGHT - 1, WIDTH - 10, 16), *lap_times.joker_chip(frame, source))


def draw_dash(panel: Panel, frame: Frame, miles: bool) -> None:
    """Draw the rev bar, the speed and the gear. With no engine, the bar shows the throttle."""
    has_engine = "engine" in frame.parts
    share = frame["rpm"] / frame["max_rpm"] if has_engine else frame["throttle"]
    red_line = speedometer.RED_LINE if has_engine else 1.0
    panel.reuse(_draw_rev_bar, round(_SEGMENTS * share), red_line)
    panel.rect((121, 23, 39, 42), Palette.BAD if share > red_line else Palette.TEXT, 4)
    if panel.takes_text:
        panel.text((84, 45), speedometer.speed_text(frame, miles), size=42, align="right")
        panel.text((87, 57), "mph" if miles else "km/h", Palette.DIM, 11)
        panel.text((139, 45), speedometer.gear_text(frame), Palette.PANEL, 32, "center")


def _draw_rev_bar(panel: Panel, lit: int, red_line: float) -> None:
    for segment, color in enumerate(speedometer.segment_colors(_SEGMENTS, lit, red_line)):
        panel.rect((9 + 8 * segment, 8, 6, 8), color)
