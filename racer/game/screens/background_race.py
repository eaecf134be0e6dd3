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
FOLLOWED = 3
"""A car in the middle of the pack."""
ASIDE = 0.2
_LOOK = {"zoom": 100, "camera": "north", "shake": False}
"""In place of the player's settings."""


class BackgroundRace:
    """A real race on autopilot, on the level that was last driven. No plugin hears of it."""

    def __init__(self, app: App, level: Level) -> None:
        self._app, self._clock = app, RaceClock()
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
        view = PlayerView(app.display, self._live, FOLLOWED)
        view.camera.aside = ASIDE
        self._split_screen = SplitScreen(app.display, app.settings, app.ground, self._live, [view])
        self._split_screen.advance(SETTLED_S, self._settings)
        self._races_shown = app.ground.races_shown

    @property
    def _settings(self) -> Settings:
        return self._app.settings.model_copy(update=_LOOK)

    @property
    def displaced(self) -> bool:
        """Whether another race has been on show since."""
        return self._races_shown != self._app.ground.races_shown

    @property
    def over(self) -> bool:
        """Whether the car that it follows has finished."""
        return self._live.race.competitors[FOLLOWED].finish_time is not None or self._live.race.over

    def update(self, seconds: float) -> None:
        """Run the race on by this much real time."""
        live, (ticks, elapsed) = self._live, self._clock.advance(seconds)
        for _ in range(ticks):
            self._session.step()
            if poses := self._session.sample:
                self._split_screen.follow(poses, live.race.time)
        live.interpolate(self._clock.blend)
        self._split_screen.advance(elapsed, self._settings)

    def draw(self) -> None:
        """Draw it, with no HUD."""
        self._split_screen.draw()
