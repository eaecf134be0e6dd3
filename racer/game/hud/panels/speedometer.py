"""The speedometer panel: speed, gear, revs, pedals and steering."""

from racer.api import Color, Frame, Palette
from racer.game.gfx.panel import Panel
from racer.vehicle.constants import KMH

SIZE = (290, 122)
MPH = 3600 / 1609.344
"""Factor that converts m/s to mph."""
_SEGMENTS = 30
RED_LINE = 0.9
"""Fraction of the maximum engine speed above which the rev bar is red."""
_PEDAL_BARS = (("brake", "B", Palette.BAD), ("throttle", "T", Palette.GOOD), ("handbrake", "H", Palette.TEXT))


def speed_text(frame: Frame, miles: bool) -> str:
    """Return the speed as text without a unit, in mph if `miles` is true, or else in km/h."""
    return f"{frame['ground_speed'] * (MPH if miles else KMH):.0f}"


def gear_text(frame: Frame) -> str:
    """Return the gear as text: a number, "N" or "R". For a car with no engine, return "F" or "R"."""
    if "engine" not in frame.parts:
        return "R" if frame["reverse"] else "F"
    gear = round(frame["gear"])
    if gear < 0:
        return "R"
    return "N" if gear == 0 else str(gear)


def draw_speedometer(panel: Panel, frame: Frame, miles: bool) -> None:
    """Draw the speedometer panel."""
    panel.text((112, 68), speed_text(frame, miles), size=50, align="right")
    panel.text((117, 80), "mph" if miles else "km/h", Palette.DIM, 12)
    if "engine" in frame.parts:
        _draw_revs(panel, frame)
    else:
        _draw_thrust(panel, frame)
    for column, (name, label, color) in enumerate(_PEDAL_BARS):
        x = 222 + 20 * column
        panel.bar((x, 42, 13, 52), frame[name], color)
        panel.text((x + 6.5, 106), label, Palette.DIM, 11, "center")
    panel.bar((14, 103, 132, 6), -frame["steer"], Palette.TEXT, -1, 1)
    panel.line((80, 100), (80, 112), Palette.DIM, 2)


def segment_colors(count: int, lit: int, red_line: float) -> list[Color]:
    """Return the colours of a rev bar's `count` segments, of which the first `lit` are lit.

    `red_line` is a fraction of the bar's length.
    """
    colors = [Palette.BAD if (segment + 0.5) / count > red_line else Palette.TEXT for segment in range(count)]
    return [color if segment < lit else Palette.TRACK for segment, color in enumerate(colors)]


def _draw_rev_bar(panel: Panel, lit: int, red_line: float) -> None:
    for segment, color in enumerate(segment_colors(_SEGMENTS, lit, red_line)):
        height = 8 + 9 * (segment + 0.5) / _SEGMENTS
        panel.rect((14 + 6.4 * segment, 30 - height, 4.4, height), color)


def _draw_thrust(panel: Panel, frame: Frame) -> None:
    """For a car with no engine, draw the throttle, any electric power and the direction of drive."""
    panel.reuse(_draw_rev_bar, round(_SEGMENTS * frame["throttle"]), 1.0)
    if "battery.power_kw" in frame:
        panel.text((254, 23), str(round(frame["battery.power_kw"])), size=14, align="right")
        panel.text((257, 24), "kW", Palette.DIM, 11)
    else:
        panel.text((276, 24), "THRUST", Palette.DIM, 11, "right")
    panel.rect((160, 42, 46, 52), Palette.TRACK, 7)
    panel.text((183, 69), gear_text(frame), size=36, align="center")


def _draw_revs(panel: Panel, frame: Frame) -> None:
    share = frame["rpm"] / frame["max_rpm"]
    panel.reuse(_draw_rev_bar, round(_SEGMENTS * share), RED_LINE)
    panel.text((254, 23), f"{round(frame['rpm'])}", size=14, align="right")
    panel.text((257, 24), "rpm", Palette.DIM, 11)
    gear = round(frame["gear"])
    panel.rect((160, 42, 46, 52), Palette.TRACK, 7)
    color = Palette.BAD if share > RED_LINE else Palette.TEXT
    panel.text((183, 69), gear_text(frame), color, 36, "center")
    mode = "clutch" if frame["gearbox.engagement"] == 0 and gear else frame.labels["gearbox.mode"]
    panel.text((183, 106), panel.fit(mode.upper(), 11, 62), Palette.DIM, 11, "center")
