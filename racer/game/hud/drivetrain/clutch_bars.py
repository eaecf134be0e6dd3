"""The bars that show a clutch's capacity and its transferred torque, on one scale for every differential."""

from math import sqrt

from racer.api import Box, Palette, clamp
from racer.game.gfx.panel import Panel
from racer.game.gfx.shapes import in_steps
from racer.game.hud.drivetrain.readings import DiffReading

FULL_BAR_NM = 4000.0
"""The torque at the wheels that fills a bar, in Nm."""
_MARKS_NM = (100.0, 1000.0)


def bar_share(nm: float, diff: DiffReading) -> float:
    """Return the filled share of a bar for a torque at `diff`'s own shaft, from 0 to 1.

    The torque is first converted to torque at the wheels. The scale is its square root, so that both a
    preload of 20 Nm and a clamp of 2,000 Nm can be seen.
    """
    return sqrt(clamp(abs(nm) * diff.to_wheels / FULL_BAR_NM))


def draw_clutch_bar(panel: Panel, box: Box, diff: DiffReading) -> None:
    """Draw a blue bar as long as the clutch's clamp, with an amber bar inside for the torque it moves."""
    x, y, width, height = box
    panel.reuse(_draw_clamp, box, in_steps(width * bar_share(diff.clamp_nm, diff)))
    if diff.is_viscous:
        limit = x + width * bar_share(diff.values.capacity_nm, diff)
        panel.line((limit, y), (limit, y + height), Palette.DIM, 2)
    moved = in_steps(width * bar_share(diff.values.moved_nm, diff))
    if moved >= 1:
        panel.rect((x, y + height / 4, moved, height / 2), Palette.TORQUE)


def _draw_clamp(panel: Panel, box: Box, length: float) -> None:
    x, y, width, height = box
    panel.bar(box, length / width, Palette.LOCK)
    for nm in _MARKS_NM:
        mark = x + width * sqrt(nm / FULL_BAR_NM)
        panel.line((mark, y), (mark, y + height), Palette.PANEL)
