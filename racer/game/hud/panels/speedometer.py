"""The speedometer panel: speed, gear, revs, pedals and steering."""

from racer.api import Color, Frame, Palette
from racer.game.gfx.panel import Panel
from racer.game.hud.smoothing import SmoothedChannels

SIZE = (290, 122)
KMH, MPH = 3.6, 3600 / 1609.344
"""In one m/s."""
_SEGMENTS = 30
RED_LINE = 0.9


def speed_text(smoothed: SmoothedChannels, miles: bool) -> str:
    """The speed, without its unit."""
    return f"{smoothed['ground_speed'] * (MPH if miles else KMH):.0f}"


def gear_text(frame: Frame) -> str:
    """The gear, or with no engine the direction."""
    if "engine" not in frame.parts:
        return "R" if frame["reverse"] else "F"
    gear = round(frame["gear"])
    return "R" if gear < 0 else str(gear or "N")


def draw_speedometer(panel: Panel, smoothed: SmoothedChannels, miles: bool) -> None:
    """Draw the speedometer panel."""
    frame = smoothed.frame
    panel.text((112, 68), speed_text(smoothed, miles), size=50, align="right")
    panel.text((117, 80), "mph" if miles else "km/h", Palette.DIM, 12)
    (_revs if "engine" in frame.parts else _thrust)(panel, smoothed)
    for column, (name, label, color) in enumerate(
        (("brake", "B", Palette.BAD), ("throttle", "T", Palette.GOOD), ("handbrake", "H", Palette.TEXT))
    ):
        x = 222 + 20 * column
        panel.bar((x, 42, 13, 52), frame[name], color)
        panel.text((x + 6.5, 106), label, Palette.DIM, 11, "center")
    panel.bar((14, 103, 132, 6), -frame["steer"], Palette.TEXT, -1, 1)
    panel.line((80, 100), (80, 112), Palette.DIM, 2)


def segment_color(at: float, share: float, red_line: float) -> Color:
    """The colour of the segment `at` this much of a rev bar that is lit up to `share`."""
    return Palette.TRACK if at > share else Palette.BAD if at > red_line else Palette.TEXT


def _draw_rev_bar(panel: Panel, share: float, red_line: float) -> None:
    for segment in range(_SEGMENTS):
        at = (segment + 0.5) / _SEGMENTS
        color = segment_color(at, share, red_line)
        height = 8 + 9 * at
        panel.rect((14 + 6.4 * segment, 30 - height, 4.4, height), color)


def _thrust(panel: Panel, smoothed: SmoothedChannels) -> None:
    """Draw the bar of a car with no engine: thrust or electric power for revs, and a direction for a gear."""
    frame = smoothed.frame
    _draw_rev_bar(panel, smoothed["throttle"], 1.0)
    if "battery.power_kw" in frame:
        panel.text((254, 23), str(round(smoothed["battery.power_kw"])), size=14, align="right")
        panel.text((257, 24), "kW", Palette.DIM, 11)
    else:
        panel.text((276, 24), "THRUST", Palette.DIM, 11, "right")
    panel.rect((160, 42, 46, 52), Palette.TRACK, 7)
    panel.text((183, 69), gear_text(frame), size=36, align="center")


def _revs(panel: Panel, smoothed: SmoothedChannels) -> None:
    frame = smoothed.frame
    share = frame["rpm"] / frame["max_rpm"]
    _draw_rev_bar(panel, share, RED_LINE)
    panel.text((254, 23), f"{50 * round(smoothed['rpm'] / 50)}", size=14, align="right")
    panel.text((257, 24), "rpm", Palette.DIM, 11)
    gear = round(frame["gear"])
    panel.rect((160, 42, 46, 52), Palette.TRACK, 7)
    color = Palette.BAD if share > RED_LINE else Palette.TEXT
    panel.text((183, 69), gear_text(frame), color, 36, "center")
    mode = "clutch" if frame["gearbox.engagement"] == 0 and gear else frame.labels["gearbox.mode"]
    panel.text((183, 106), panel.fit(mode.upper(), 11, 62), Palette.DIM, 11, "center")
