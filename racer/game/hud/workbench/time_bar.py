"""The bar on which the cursor moves through a race, live or recorded."""

from pygame import FRect, Rect

from racer.api import Palette, clamp
from racer.game.gfx.panel import Panel
from racer.game.hud.overlays.time_cursor import TimeAxis
from racer.session.rewind_history import HISTORY_S

HEIGHT = 26
"""The height of a live race's bar, in panel units."""
_LABEL_WIDTH = 104
_NOW_WIDTH = 46


def draw_seek_bar(panel: Panel, bar: FRect, start_x: float, knob_x: float) -> None:
    """Draw a bar that is filled from `start_x` up to a knob at `knob_x`."""
    panel.rect((*bar,), Palette.TRACK, 3)
    panel.rect((start_x, bar.y, knob_x - start_x, bar.height), Palette.TORQUE, 3)
    panel.circle((knob_x, bar.centery), 8, Palette.TEXT)


def _bar(width: float) -> FRect:
    return FRect(_LABEL_WIDTH, HEIGHT / 2 - 3, width - _LABEL_WIDTH - _NOW_WIDTH, 6)


def draw_time_bar(panel: Panel, kept_s: float, ago_s: float) -> None:
    """Draw a live race's last `HISTORY_S` seconds, of which `kept_s` exist, with the cursor `ago_s` back."""
    bar = _bar(panel.width)
    start_x = bar.right - bar.width * clamp(kept_s / HISTORY_S)
    draw_seek_bar(panel, bar, start_x, bar.right - bar.width * clamp(ago_s / HISTORY_S))
    label = f"{ago_s:.2f} s ago" if ago_s else "Drag to go back"
    panel.text((8, HEIGHT / 2), label, Palette.TEXT if ago_s else Palette.DIM, 12)
    panel.text((panel.width - 8, HEIGHT / 2), "now", Palette.DIM, 12, "right")


def time_axis(box: Rect, scale: float) -> TimeAxis:
    """Return the time axis of a live race's bar in the pixels of `box`, at `scale` pixels to the unit."""
    bar = _bar(box.width / scale)
    return TimeAxis(box, box.left + bar.right * scale, HISTORY_S / (bar.width * scale), HISTORY_S)
