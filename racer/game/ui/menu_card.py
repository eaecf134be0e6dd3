"""The layout that many pages share: a menu on a card at the left, and a wider card beside it."""

from pygame import FRect

from racer.api import Palette
from racer.game.gfx.panel import Panel
from racer.game.ui.menu import Menu
from racer.game.ui.page import BOTTOM, LEFT, RIGHT, TOP

MENU_WIDTH = 450
SIDE_CARD = FRect(LEFT + MENU_WIDTH + 12, TOP, RIGHT - LEFT - MENU_WIDTH - 12, BOTTOM - TOP)
ROW_SHADE = (28, 34, 46)
"""Background colour of a table row on `SIDE_CARD`, the wide card to the right of the menu."""
HIGHLIGHTED_ROW_SHADE = (58, 46, 28)
"""Background colour of a highlighted table row on `SIDE_CARD`, the card to the right of the menu."""


def draw_menu_card(panel: Panel, menu: Menu | None, help_y: float = BOTTOM - 66, help_lines: int = 3) -> None:
    """Draw the card at the left of a page, with `menu` and the focused item's help text on it.

    The help text starts at the y position `help_y`, in panel units, and has at most `help_lines` lines.
    """
    panel.card(FRect(LEFT, TOP, MENU_WIDTH, BOTTOM - TOP))
    if menu:
        menu.draw(panel, LEFT + 12, TOP + 12, MENU_WIDTH - 24)
        panel.paragraph((LEFT + 26, help_y), menu.item.help, MENU_WIDTH - 52, Palette.DIM, 15, help_lines)
