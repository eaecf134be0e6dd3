"""Drawing code shared by the standings tables of championships and rallies."""

from collections.abc import Sequence
from typing import NamedTuple

from racer.api import Color, Palette
from racer.files.errors import InputError
from racer.game.app import App
from racer.game.gfx.panel import Panel
from racer.game.race.results_tables import draw_colors
from racer.game.ui.menu_card import HIGHLIGHTED_ROW_SHADE, ROW_SHADE, SIDE_CARD
from racer.game.ui.page import TOP
from racer.race.teams import YOU, team_livery
from racer.vehicle.car_schema import CarAppearance

PLACE_X = SIDE_CARD.x + 48
"""The x of the right edge of the standings table's column of positions, in panel units."""
TOTAL_X = SIDE_CARD.right - 26
"""The x of the right edge of the standings table's column of totals, in panel units."""
MAX_ROW_HEIGHT = 52.0


class StandingsRow(NamedTuple):
    """The layout of one driver's row: its vertical centre and height, and the colour and size of its text."""

    y: float
    height: float
    color: Color
    text_size: float


def draw_standings_heading(panel: Panel, title: str, subtitle: str, subtitle_width: float) -> None:
    """Draw the background card of the standings table, with its title and subtitle."""
    panel.card(SIDE_CARD)
    panel.text((SIDE_CARD.x + 22, TOP + 24), title, size=20)
    panel.text((SIDE_CARD.x + 22, TOP + 48), panel.fit(subtitle, 13, subtitle_width), Palette.DIM, 13)


def draw_driver_rows(
    panel: Panel, app: App, car: str, names: Sequence[str], max_text_size: float
) -> list[StandingsRow]:
    """Draw each driver's row background, team colours and name, and return the layout of each row."""
    spec = app.catalog_cache.car(car)
    look = CarAppearance() if isinstance(spec, InputError) else spec.look
    height = min(MAX_ROW_HEIGHT, (SIDE_CARD.height - 76) / len(names))
    rows = []
    for number, name in enumerate(names):
        y = TOP + 64 + (number + 0.5) * height
        size = min(max_text_size, height / 2)
        color = Palette.TORQUE if name == YOU else Palette.TEXT
        shade = HIGHLIGHTED_ROW_SHADE if name == YOU else ROW_SHADE
        if name == YOU or number % 2 == 0:
            panel.rect((SIDE_CARD.x + 12, y - height / 2 + 1, SIDE_CARD.width - 24, height - 2), shade, 6)
        draw_colors(panel, (SIDE_CARD.x + 66, y), team_livery(name, look, look.color))
        panel.text((SIDE_CARD.x + 82, y), name, color, size)
        rows.append(StandingsRow(y, height, color, size))
    return rows
