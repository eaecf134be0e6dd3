"""A test drive of the draft, from which one key leads back."""

from racer.api import Palette
from racer.game.activities.single_race import FreeDrive
from racer.game.app import App
from racer.game.gfx.panel import Panel, ui_scale
from racer.game.input.presses import Press
from racer.game.race.presenter import RacePresenter
from racer.game.race.race_screen import RaceScreen
from racer.race.rules import FREE_DRIVE
from racer.session.race_config import RaceConfig
from racer.track.level import Level

KEY, SPARE_KEY = "t", "f5"
HINT_AT = (256, 12)
"""Beside the timing panel."""


class _TestDrive(FreeDrive):
    exit_label = "Back to the editor"

    def __init__(self, from_m: float | None) -> None:
        super().__init__()
        self._from_m = from_m

    def begin(self, app: App, run: RacePresenter) -> None:
        progress, vehicle = run.player.progress, run.player.vehicle
        if self._from_m is not None and progress:
            vehicle.place(*progress.route.road.pose(self._from_m))
            progress.restart(self._from_m, vehicle.x, vehicle.y)


class EditorTestDrive(RaceScreen):
    """Free driving in the level's own car, or else the last one raced. It can begin part of the way round."""

    def __init__(self, app: App, level: Level, from_m: float | None = None) -> None:
        made_for = level.file.made_for
        car = app.catalog_cache.usable_car(
            made_for if made_for in app.catalog.cars else app.settings.last.car
        )
        config = RaceConfig(
            catalog=app.catalog, level=level, car=car, rules=FREE_DRIVE, assists=app.settings.assists
        )
        super().__init__(app, config, _TestDrive(from_m))
        self._hint: Panel | None = None

    @property
    def _keys(self) -> list[str]:
        """The test drive's own keys. A key that the player has bound to something keeps that meaning."""
        keys = (self.app.input.labels.position_of(KEY), SPARE_KEY)
        return [key for key in keys if not self.app.settings.bindings.find(key, False)[0]]

    def handle_press(self, press: Press) -> None:
        if press.pad is None and press.control in self._keys and not self.takes_every_key:
            self.app.close()
        else:
            super().handle_press(press)

    def draw(self) -> None:
        super().draw()
        window = self.app.display.begin()
        scale = ui_scale(window.width, window.height)
        if self._hint is None or self._hint.scale != scale:
            self._hint = Panel(190, 34, scale)
            self._hint.chip(
                (8, 7, 32, 20), self.app.input.labels.key([*self._keys, "escape"][0]), Palette.TEXT
            )
            self._hint.text((50, 17), _TestDrive.exit_label, size=14)
        if not self.garage:
            self._hint.show(self.app.display, *(side * scale for side in HINT_AT))
