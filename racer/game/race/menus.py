"""The pause menu and the results menu of a race."""

from collections.abc import Callable
from functools import partial

from pygame import FRect

from racer.game.app import App
from racer.game.gfx.panel import Panel
from racer.game.options.settings_page import SettingsPage
from racer.game.playback.replay_screen import ReplayScreen, keep_replay
from racer.game.race import results_tables
from racer.game.race.activity import ModeView
from racer.game.race.podium import PodiumEntry, draw_podium
from racer.game.race.presenter import RacePresenter
from racer.game.ui.dialog import confirm
from racer.game.ui.menu import Menu, MenuItem
from racer.game.ui.modal import Modal

IGNORE_INPUT_S = 0.8
"""The results ignore presses this long, since the player may still be steering."""
PAUSE_WIDTH = 380
RESULTS_ASIDE = 0.39

Command = Callable[[], object]


class RaceMenus:
    """The menu that is open over one start of a race, if any. The commands belong to the race's screen."""

    def __init__(
        self,
        app: App,
        run: RacePresenter,
        view: ModeView,
        restart: Command,
        leave: Command,
        garage: Command,
        hud_item: Callable[[], MenuItem],
    ) -> None:
        self._app, self._run, self._view = app, run, view
        self._restart, self._garage, self._hud_item = restart, garage, hud_item
        self._leave = leave
        self._main_item = MenuItem("Main menu", lambda: app.leave(keep=1))
        self.menu: Menu | None = None
        self.paused = False
        self._results_at = 0.0

    @property
    def title(self) -> str:
        """The window's title."""
        return "Paused" if self.paused else "Results" if self.menu else "Race"

    @property
    def can_restart(self) -> bool:
        """Whether the mode allows this race to be started again now."""
        return self._view.mode.repeatable or self._run.player.finish_time is None

    @property
    def takes_input(self) -> bool:
        """Whether the open menu responds to presses yet."""
        return self.paused or self._run.race.time > self._results_at + IGNORE_INPUT_S

    def cost_of(self, action: str) -> str:
        """Return the points, record or penalty that an action would cost now, or "" for none."""
        run = self._run
        if not run.player_drivers or run.race.over or run.player.finish_time is not None:
            return ""
        return self._view.cost_of(action, run)

    def pause(self) -> None:
        """Open the pause menu."""
        app, items = self._app, [MenuItem("Drive", self.resume)]
        if self.can_restart:
            items.append(
                MenuItem("Restart", lambda: confirm(app, "Restart", self.cost_of("restart"), self._restart))
            )
        if len(self._run.players) == 1:
            items.append(MenuItem("Garage", self._garage))
        is_racing = self._run.player.finish_time is None
        leave_label = (
            self._view.leave_label if is_racing and self._view.leave_label else self._view.exit_label
        )
        last = [
            MenuItem("Settings", lambda: app.open(SettingsPage(app))),
            *self._view.pause_items(self._run, app, self.resume),
            MenuItem(leave_label, lambda: confirm(app, leave_label, self.cost_of("leave"), self._leave)),
            self._main_item,
            MenuItem("Quit", lambda: app.leave(keep=0)),
        ]
        self.paused = True
        self._open(Menu(lambda: [*items, self._hud_item(), *last], 38))

    def resume(self) -> None:
        """Close the pause menu."""
        self.paused, self.menu = False, None
        self._app.display.name(self.title)

    def show_results(self) -> None:
        """Open the results."""
        app, run, recorder = self._app, self._run, self._run.session.recorder
        items = [MenuItem("Race again", self._restart)] if self._view.mode.repeatable else []
        items.append(MenuItem(self._view.exit_label, self._leave))
        if recorder:
            items.append(MenuItem("Watch the replay", lambda: app.open(ReplayScreen(app, recorder.replay()))))
            items.append(MenuItem("Save the replay", lambda: keep_replay(app, recorder)))
        items.append(self._main_item)
        if len(run.players) == 1:
            run.split_screen.views[0].camera.aside = RESULTS_ASIDE
        self._results_at = run.race.time
        self._open(Menu(lambda: items))

    def _open(self, menu: Menu) -> None:
        self.menu = menu
        self._app.input.stop_repeating()
        self._app.display.name(self.title)

    def draw(self, modal: Modal) -> None:
        """Draw the open menu."""
        menu, view, run = self.menu, self._view, self._run
        if menu and self.paused:
            modal.draw_menu(menu, PAUSE_WIDTH, 62, lambda panel: panel.text((26, 33), "Paused", size=26))
        elif menu:
            height, placed = view.results_height(run), view.podium(run)
            modal.draw_menu(
                menu,
                results_tables.WIDTH,
                height,
                lambda panel: view.draw_results(panel, run),
                partial(self._draw_podium, placed) if placed else None,
            )

    def _draw_podium(self, placed: list[PodiumEntry], panel: Panel) -> None:
        box = FRect(0, 0, panel.width, panel.height).inflate(-16, -16)
        draw_podium(panel, box, placed, self._run.race.time - self._results_at)
