"""The pause menu and the results menu of a race."""

from collections.abc import Callable
from functools import partial

from pygame import FRect

from racer.career.par_laps import ParLaps
from racer.game.app import App
from racer.game.gfx.panel import Panel
from racer.game.options.settings_page import SettingsPage
from racer.game.playback.lap_chooser import LapChooser
from racer.game.playback.replay_screen import ReplayScreen, keep_replay
from racer.game.race import corner_review, results_tables
from racer.game.race.podium import PodiumEntry, draw_podium
from racer.game.race.running_race import RunningRace
from racer.game.race.view_controls import ViewControls
from racer.game.ui.dialog import confirm
from racer.game.ui.menu import Menu, MenuItem
from racer.game.ui.modal import Modal
from racer.replay.recorder import Recorder

IGNORE_INPUT_S = 0.8
"""Seconds for which the results menu ignores presses, since the player may still be steering."""
PAUSE_WIDTH = 380
RESULTS_ROW_HEIGHT = 34
RESULTS_HEIGHT = 690
"""The greatest height of the results with their menu, in panel units. The rows shrink to fit in it."""
RESULTS_ASIDE = 0.39
"""How far the camera shifts the car sideways so that the results menu does not hide it.

It is a fraction of the view's width.
"""
HUD_NAMES = {"off": "Off", "race": "Racing", "engineer": "Engineer"}

Command = Callable[[], object]


class RaceMenus:
    """The pause menu and the results menu for one attempt at a race.

    `restart`, `leave` and `garage` are the functions that the matching menu items call.
    """

    def __init__(
        self,
        app: App,
        running: RunningRace,
        view: ViewControls,
        restart: Command,
        leave: Command,
        garage: Command,
    ) -> None:
        self._app = app
        self._running = running
        self._run = running.run
        self._activity = running.activity
        self._view = view
        self._restart = restart
        self._leave = leave
        self._garage = garage
        self._main_item = MenuItem("Main menu", lambda: app.leave(keep=1))
        self.menu: Menu | None = None
        self.paused = False
        self._results_at = 0.0
        self._caption_height = 0

    @property
    def title(self) -> str:
        """The window's title."""
        if self.paused:
            return "Paused"
        return "Results" if self.menu else "Race"

    @property
    def can_restart(self) -> bool:
        """Whether the activity allows the race to be started again now."""
        return self._activity.repeatable or self._run.player.finish_time is None

    @property
    def takes_input(self) -> bool:
        """Whether the open menu responds to presses. The results menu ignores them just after it opens."""
        return self.paused or self._run.race.time > self._results_at + IGNORE_INPUT_S

    def _confirmed_item(self, label: str, action: str, command: Command) -> MenuItem:
        """Return a menu item that runs `command`, after a confirmation if the player would lose anything.

        `action`, such as "restart" or "leave", is the name used to look up what would be lost.
        """
        return MenuItem(label, lambda: confirm(self._app, label, self._running.cost_of(action), command))

    def _pause_items(self) -> list[MenuItem]:
        app = self._app
        items = [MenuItem("Drive", self.resume)]
        if self.can_restart:
            items.append(self._confirmed_item("Restart", "restart", self._restart))
        if len(self._run.players) == 1:
            items.append(MenuItem("Garage", self._garage))
        if self._run.tuning.has_both_laps:
            items.append(MenuItem("Compare A and B", self._run.compare_setups))
        leave_label = self._activity.exit_label
        if self._run.player.finish_time is None:
            leave_label = self._activity.leave_label or leave_label
        return [
            *items,
            # A pad has no spare button for changing the HUD, so the menu offers it.
            MenuItem("HUD", None, HUD_NAMES[self._view.hud_style], lambda step: self._view.switch_hud()),
            *self._look_back_items(),
            MenuItem("Settings", lambda: app.open(SettingsPage(app))),
            *self._activity.pause_items(self._run, app, self.resume),
            self._confirmed_item(leave_label, "leave", self._leave),
            self._main_item,
            MenuItem("Quit", lambda: app.leave(keep=0)),
        ]

    def _look_back_items(self) -> list[MenuItem]:
        """Return the row with which a pad freezes the workbench, after which its d-pad moves the cursor."""

        def look_back() -> None:
            self.resume()
            self._view.freeze()

        return [MenuItem("Look back", look_back)] if self._run.hud.is_docked else []

    def pause(self) -> None:
        """Open the pause menu."""
        self.paused = True
        self._open(Menu(self._pause_items, 38))

    def resume(self) -> None:
        """Close the pause menu."""
        self.paused = False
        self.menu = None
        self._app.display.set_title(self.title)

    def show_results(self) -> None:
        """Open the results menu."""
        app = self._app
        run = self._run
        items = [MenuItem("Race again", self._restart)] if self._activity.repeatable else []
        items += self._activity.next_race_items(run)
        items.append(MenuItem(self._activity.exit_label, self._leave))
        if recorder := run.session.recorder:
            items.append(MenuItem("Watch the replay", lambda: app.open(ReplayScreen(app, recorder.replay()))))
            if any(player.laps for player in run.players):
                items.append(MenuItem("Compare laps", partial(app.attempt, partial(self._compare, recorder))))
            items.append(MenuItem("Save the replay", lambda: keep_replay(app, recorder)))
        items.append(self._main_item)
        if len(run.players) == 1:
            run.split_screen.views[0].camera.aside = RESULTS_ASIDE
        self._results_at = run.race.time
        par = self._activity.par_laps
        corners = corner_review.corner_items(app, run, par) if par else []
        self._caption_height = corner_review.CAPTION_HEIGHT if corners else 0
        rows = [*corners, *items]
        menu = Menu(lambda: rows, min(RESULTS_ROW_HEIGHT, (RESULTS_HEIGHT - self._results_top) / len(rows)))
        menu.chosen = len(corners)
        self._open(menu)

    @property
    def _results_top(self) -> float:
        """The height of all that is above the rows of the results menu, in panel units."""
        return self._activity.results_height(self._run) + self._caption_height

    def _draw_results(self, panel: Panel) -> None:
        self._activity.draw_results(panel, self._run)
        if self._caption_height:
            corner_review.draw_caption(panel, self._activity.results_height(self._run))

    def _compare(self, recorder: Recorder) -> None:
        run = self._run
        # Where the autopilot has not lapped during the race, it does so now, so there is always another lap.
        driven = max(len(player.laps) for player in run.players)
        par = self._activity.par_laps or ParLaps(run.race.level, run.tuning.stock, driven)
        others = self._activity.chased_laps()
        self._app.open(LapChooser(self._app, recorder.replay(), others=others, par_laps=par.laps()))

    def _open(self, menu: Menu) -> None:
        self.menu = menu
        self._app.input.stop_repeating()
        self._app.display.set_title(self.title)

    def draw(self, modal: Modal) -> None:
        """Draw the open menu, if any, in `modal`."""
        if self.menu is None:
            return
        if self.paused:
            # The "Look back" row depends on the HUD's style, which changes only when the HUD is drawn.
            self.menu.refresh()
            modal.draw_menu(
                self.menu,
                PAUSE_WIDTH,
                62,
                lambda panel: panel.text((26, 33), "Paused", size=26),
                area=self._run.split_screen.race_area,
            )
            return
        podium = self._activity.podium(self._run)
        modal.draw_menu(
            self.menu,
            results_tables.WIDTH,
            self._results_top,
            self._draw_results,
            partial(self._draw_podium, podium) if podium else None,
        )

    def _draw_podium(self, podium: list[PodiumEntry], panel: Panel) -> None:
        box = FRect(0, 0, panel.width, panel.height).inflate(-16, -16)
        draw_podium(panel, box, podium, self._run.race.time - self._results_at)
