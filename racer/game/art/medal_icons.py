"""Draws medals, for the HUD and the pages."""

from collections.abc import Mapping

from racer.api import Palette, Point
from racer.game.art.brush import lit
from racer.game.gfx.panel import Panel

MEDAL_COLORS = {"gold": (255, 200, 58), "silver": (206, 214, 226), "bronze": (208, 134, 78)}


def draw_medal(panel: Panel, at: Point, radius: float, medal: str, won: bool = True) -> None:
    """Draw a medal, or an empty ring if `won` is false or `medal` is empty."""
    color = MEDAL_COLORS.get(medal, Palette.TRACK)
    if won and medal:
        panel.circle(at, radius, lit(color, -0.3))
        panel.circle(at, radius * 0.72, color)
    else:
        panel.circle(at, radius, lit(color, -0.25), 1.5)


def draw_medal_tally(panel: Panel, right: float, counts: Mapping[str, int]) -> None:
    """Draw a row of medals with their counts, at the height of a page's title and ending at x = `right`."""
    for column, (medal, count) in enumerate(counts.items()):
        x = right - 236 + 86 * column
        draw_medal(panel, (x, 60), 12, medal)
        panel.text((x + 20, 60), str(count), MEDAL_COLORS[medal], 22)
