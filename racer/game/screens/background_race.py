"""The race that runs behind the menus."""

from racer.game.app import App
from racer.game.preferences.settings import Settings
from racer.game.view.player_view import SETTLED_S, PlayerView
from racer.game.view.race_clock import RaceClock
from racer.game.view.split_screen import SplitScreen
from racer.race.rules import Rules
from racer.session.race_config import RaceConfig
from racer.track.level import Level

OPPONENTS = 5
FOLLOWED_CAR = 3
"""Index of the car that the camera follows, which starts in the middle of the pack."""
CAMERA_SHIFT = 0.2
"""How far right the menu's background race shifts its followed car, as a fraction of view width.

The shift keeps the car from being hidden by the menu.
"""
_SETTINGS_OVERRIDES = {"zoom": 100, "camera": "north", "shake": False}
"""Display settings that replace the player's own in the background race."""


class BackgroundRace:
    """A race between AI cars that is shown behind the menus. It calls no plugin hooks."""

    def __init__(self, app: App, level: Level) -> None:
        self._app = app
        self._clock = RaceClock()
        rules = Rules(level.file.laps, countdown_s=0.0)
        self._session = RaceConfig(
            catalog=app.catalog,
            level=level,
            car=app.catalog.default_car,
            rules=rules,
            opponents=OPPONENTS,
            seed=app.random.randrange(99),
            skill="hard",
        ).start()
        self._session.hooks = None
        self._live = self._session.watch()
        view = PlayerView(app.display, self._live, FOLLOWED_CAR)
        view.camera.aside = CAMERA_SHIFT
        self._split_screen = SplitScreen(app.display, app.settings, app.ground, self._live, [view])
        self._split_screen.advance(SETTLED_S, self._settings)
        self._races_shown = app.ground.races_shown

    @property
    def _settings(self) -> Settings:
        return self._app.settings.model_copy(update=_SETTINGS_OVERRIDES)

    @property
    def displaced(self) -> bool:
        """Whether another race has been displayed since this one was created."""
        return self._races_shown != self._app.ground.races_shown

    @property
    def over(self) -> bool:
        """Whether the followed car has finished, or the whole race is over."""
        return self._live.race.competitors[FOLLOWED_CAR].finish_time is not None or self._live.race.over

    def update(self, seconds: float) -> None:
        """Advance the race by `seconds` of real time."""
        live = self._live
        ticks, elapsed = self._clock.advance(seconds)
        for _ in range(ticks):
            self._session.step()
            if poses := self._session.sample:
                self._split_screen.follow(poses, live.race.time)
        live.interpolate(self._clock.blend)
        self._split_screen.advance(elapsed, self._settings)

    def draw(self) -> None:
        """Draw the race without a HUD."""
        self._split_screen.draw()
