"""A test drive of the level being edited. One key returns to the editor."""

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

KEY = "t"
SPARE_KEY = "f5"
HINT_AT = (12, 12)
"""The hint's position from the top left of the workbench's race view, in panel units."""
RACING_HINT_AT = (186, 12)
"""The hint's position beside the racing HUD's timing panel, in panel units."""


class _TestDrive(FreeDrive):
    exit_label = "Back to the editor"

    def __init__(self, from_m: float | None) -> None:
        super().__init__()
        self._from_m = from_m

    def begin(self, app: App, run: RacePresenter) -> None:
        progress = run.player.progress
        vehicle = run.player.vehicle
        if self._from_m is not None and progress:
            vehicle.place(*progress.route.road.pose(self._from_m))
            progress.restart(self._from_m, vehicle.x, vehicle.y)


class EditorTestDrive(RaceScreen):
    """Free driving in the car that the level was made for, or else in the last car raced.

    If `from_m` is given, the car starts that many metres along the route.
    """

    def __init__(self, app: App, level: Level, from_m: float | None = None) -> None:
        made_for = level.file.made_for
        car_id = made_for if made_for in app.catalog.cars else app.settings.last.car
        car = app.catalog_cache.usable_car(car_id)
        config = RaceConfig(
            catalog=app.catalog, level=level, car=car, rules=FREE_DRIVE, assists=app.settings.assists
        )
        super().__init__(app, config, _TestDrive(from_m))
        self._hint: Panel | None = None

    @property
    def _keys(self) -> list[str]:
        """The keys that return to the editor, except any that the player has bound to another action."""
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
            keys = self._keys
            key = keys[0] if keys else "escape"
            self._hint.chip((8, 7, 32, 20), self.app.input.labels.key(key), Palette.TEXT)
            self._hint.text((50, 17), _TestDrive.exit_label, size=14)
        x, y = HINT_AT if self.run.hud.is_docked else RACING_HINT_AT
        self._hint.show(self.app.display, self.split_screen.views[0].race_box.left + x * scale, y * scale)
