"""The page for opening a level in the editor, or starting a new level."""

from collections.abc import Callable
from pathlib import Path

from pygame import FRect

from racer.api import Palette
from racer.game.app import App
from racer.game.editor.saving.source_file import is_protected, open_level
from racer.game.gfx.panel import Panel
from racer.game.ui.cards import FLOOR
from racer.game.ui.pickers import LevelPicker

NEW = ""


class OpenLevelPage(LevelPicker):
    """The page for choosing a level to edit, which lists the user's own levels first.

    The callback `pick` is given the level's path, or None to start a new level.
    """

    title = "Level editor"

    def __init__(self, app: App, pick: Callable[[Path | None], object], back: Callable[[], object]) -> None:
        app.catalog.reload()
        levels = app.catalog.levels
        names = app.catalog_cache.level_names(any_ground=True)
        self._protected = {name for name in names if is_protected(levels[name], app.catalog)}
        names = [NEW, *sorted(names, key=lambda name: name in self._protected)]
        car = app.catalog_cache.usable_car(app.settings.last.car)
        super().__init__(app, names, NEW, lambda name: None, car)
        self._on_pick = pick
        self._on_back = back

    def handle_action(self, action: str) -> bool:
        if action == "enter":
            path = self.app.catalog.levels.get(self.names[self.chosen])
            if path:
                open_level(path, self.app.catalog)  # A file that cannot be read leaves this page open.
            # This page closes first, because `pick` may open a dialog.
            self.app.close()
            self._on_pick(path)
            return True
        done = super().handle_action(action)
        if action == "back":
            self._on_back()
        return done

    def paint_tile(self, panel: Panel, name: str, box: FRect) -> None:
        if name != NEW:
            super().paint_tile(panel, name, box)
            if name not in self._protected:
                panel.chip((box.x + 10, box.y + 10, 48, 18), "Yours", Palette.TORQUE)
            return
        x, y = box.centerx, box.centery - 13
        panel.rect((box.x + 4, box.y + 4, box.width - 8, box.height - 34), FLOOR, 8)
        panel.rect((x - 24, y - 4, 48, 8), Palette.TEXT, 4)
        panel.rect((x - 4, y - 24, 8, 48), Palette.TEXT, 4)
        panel.text((box.x + 10, box.bottom - 15), "New level", size=15)

    def paint_details(self, panel: Panel, name: str, box: FRect) -> None:
        if name != NEW:
            super().paint_details(panel, name, box)
            return
        panel.text((box.x, box.y + 14), "New level", size=24)
        text = (
            "Click a few points, and drive it. Or change any level here: the game's own are saved as copies."
        )
        panel.text((box.x, box.y + 46), text, size=15)
