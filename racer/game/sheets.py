"""What covers the middle of the window: the pause menu, the results, and the help."""

from math import ceil

import pygame

from racer.api import Palette, Point
from racer.game import results
from racer.game.camera import ui_scale
from racer.game.display import Display
from racer.game.hud.overlays import Overlays
from racer.game.keys import HELP
from racer.game.menu import Menu
from racer.game.panel import Panel
from racer.race.race import Race

_COLUMN_WIDTH, _LINE = 310, 24


class Sheet:
    """One panel at a time, in the middle."""

    def __init__(self, display: Display) -> None:
        self._display = display
        self._panel: Panel | None = None
        self._origin = (0, 0)

    def _blank(self, window: pygame.Rect, width: float, height: float) -> Panel:
        scale, panel = ui_scale(window.width, window.height), self._panel
        if panel is None or (panel.width, panel.height, panel.scale) != (width, height, scale):
            panel = self._panel = Panel(width, height, scale, 248)
        panel.clear()
        self._origin = ((window.width - panel.image.width) // 2, (window.height - panel.image.height) // 2)
        return panel

    def point(self, menu: Menu, position: Point, click: bool) -> None:
        """Give the mouse to the menu that was last drawn."""
        if panel := self._panel:
            (x, y), (left, top) = self._display.to_pixels(position), self._origin
            menu.point(panel, ((x - left) / panel.scale, (y - top) / panel.scale), click)

    def draw_menu(self, window: pygame.Rect, menu: Menu, race: Race, paused: bool) -> None:
        """A menu, under "Paused" or under the results."""
        panel = self._blank(
            window, results.WIDTH, (64 if paused else results.table_height(race)) + menu.height
        )
        if paused:
            panel.text((26, 32), "Paused" if race.ticks else "Difflock", size=24)
        else:
            results.draw_results(panel, race, race.racers[-1])
        menu.draw(panel)
        panel.show(self._display, *self._origin)

    def draw_help(self, window: pygame.Rect, overlays: Overlays) -> None:
        """Every key."""
        shown = {slot.key for slot in overlays.slots if slot.shown}
        columns = {**HELP, "Overlays": [(slot.key, slot.title) for slot in overlays.slots if slot.key]}
        panel = self._blank(
            window, 3 * _COLUMN_WIDTH + 20, ceil(70 + _LINE * max(map(len, columns.values())))
        )
        for column, (title, lines) in enumerate(columns.items()):
            x = 22 + column * _COLUMN_WIDTH
            panel.text((x, 28), title, size=18)
            for row, (keys, meaning) in enumerate(lines):
                y, is_overlay = 52 + _LINE * row, title == "Overlays"
                color = Palette.TORQUE if is_overlay and keys in shown else Palette.TEXT
                panel.chip((x, y, 40 if is_overlay else 94, 18), keys, color)
                panel.text((x + (50 if is_overlay else 104), y + 9), panel.fit(meaning, 13, 196))
        panel.show(self._display, *self._origin)
