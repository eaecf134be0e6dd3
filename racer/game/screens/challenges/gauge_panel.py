"""The HUD panel of a challenge's one gauge, which a beginner sees in place of the workbench."""

from racer.api import Frame, Palette
from racer.catalog.param_display import with_unit
from racer.challenges.challenge_schema import GaugeTable
from racer.game.gfx.panel import Panel
from racer.game.hud.number_text import format_value

WIDTH = 336
EDGE = 14
BAR_ROW_HEIGHT = 46
CAPTION_SIZE = 14
CAPTION_LINES = 3
FOOT_HEIGHT = 106
"""Height of the caption and the key hint under the bars, with the margins, in panel units."""


def size(gauge: GaugeTable) -> tuple[int, int]:
    """Return the panel's width and height, in panel units."""
    return WIDTH, BAR_ROW_HEIGHT * len(gauge.bars) + FOOT_HEIGHT


def draw_gauge(panel: Panel, gauge: GaugeTable, frame: Frame, hud_key: str) -> None:
    """Draw the gauge's bars and caption. `hud_key` names the key that opens the rest of the workbench."""
    width = WIDTH - 2 * EDGE
    for row, bar in enumerate(gauge.bars):
        y = 20 + BAR_ROW_HEIGHT * row
        # The player's part may lack a channel that the starting car has.
        value = frame.get(bar.channel)
        text = "-" if value is None else with_unit(format_value(value, gauge.max - gauge.min), gauge.unit)
        color = Palette.BAD if (value or 0.0) < 0 else Palette.LOCK
        panel.text((EDGE, y), panel.fit(bar.label, 15, width - 100), size=15)
        panel.text((WIDTH - EDGE, y), text, size=15, align="right")
        panel.bar((EDGE, y + 12, width, 14), value or 0.0, color, gauge.min, gauge.max)
        if gauge.min < 0:
            zero = EDGE + width * -gauge.min / (gauge.max - gauge.min)
            panel.line((zero, y + 9), (zero, y + 29), Palette.TEXT)
    y = 22 + BAR_ROW_HEIGHT * len(gauge.bars)
    panel.paragraph((EDGE, y), gauge.caption, width, Palette.TEXT, CAPTION_SIZE, CAPTION_LINES)
    panel.text((EDGE, size(gauge)[1] - 16), f"{hud_key}: the whole workbench", Palette.DIM, 12)
