"""A race in the window, with its menus and its workbench."""

from collections import deque
from collections.abc import Callable
from time import perf_counter

import pygame

from racer.files.errors import InputError
from racer.files.faults import Fault
from racer.game.app import App, Screen
from racer.game.garage import garage
from racer.game.hud.overlays import Overlays
from racer.game.input.control_names import KEYS
from racer.game.input.player_driver import PlayerDriver
from racer.game.input.presses import Press
from racer.game.render.camera import ui_scale
from racer.game.screens import results
from racer.game.screens.mode_views import ModeView
from racer.game.screens.race_clock import RaceClock
from racer.game.screens.race_presenter import RacePresenter
from racer.game.screens.replay_screen import ReplayScreen, keep_replay
from racer.game.screens.settings_page import SettingsPage
from racer.game.ui.menu import Menu, MenuItem, cycle
from racer.game.ui.modal import Modal
from racer.race.competitor import Competitor
from racer.race.race import Race
from racer.session.config import RaceConfig
from racer.session.live_tuning import LiveTuning

IGNORE_INPUT_S = 0.8
"""The results ignore presses this long, since the player may still be steering."""
POLL_S = 0.25
"""How often it looks for saved files."""
TOAST_S = 2.5
HURRY_S = 0.03
"""Of each frame, spent on ticks while the rest of the field is being run in."""
FRAMES_TIMED = 90
PAUSE_WIDTH = 380
RESULTS_ASIDE = 0.35
_EVERY_KEY = frozenset(KEYS.values())


class RaceScreen(Screen):
    """It outlives restarts. Each start is a `run`."""

    has_backdrop = True

    def __init__(
        self, app: App, config: RaceConfig, mode: ModeView | None = None, autopilot: bool = False
    ) -> None:
        super().__init__(app)
        self.mode, self.tuning = mode or ModeView(), LiveTuning(config)
        numbers = (0, 1) if config.second_car else (None,)
        self._player_drivers = (
            [] if autopilot else [PlayerDriver(app.input, lambda: app.settings, n) for n in numbers]
        )
        self._overlays = [Overlays(lambda fault: self.race.report(fault)) for _ in numbers]
        self.overlays = self._overlays[0]
        self.help_open = self._hurrying = False
        self.reloading = True
        self.clock = RaceClock()
        self.garage: garage.Garage | None = None
        self.modal = Modal(app)
        self._frame_ms: deque[float] = deque(maxlen=FRAMES_TIMED)
        self._assists = app.settings.assists
        self._since_poll_s = self._toast_s = self._results_at = self._frame_began = 0.0
        self._toast = ""
        self._start()

    def _start(self) -> None:
        self.run = RacePresenter(self.app, self.tuning, self._player_drivers, self._overlays, self._frame_ms)
        self.mode.begin(self.app, self.run)
        self.garage = self.garage and garage.Garage(self.app.display, self.tuning, self.run.hud)
        self.menu: Menu | None = None
        self.paused = self.clock.frozen = False
        self.app.display.name("Race")

    @property
    def race(self) -> Race:
        """The one that is running."""
        return self.run.race

    @property
    def player(self) -> Competitor:
        """The first player's car."""
        return self.run.player

    @property
    def takes_every_key(self) -> bool:
        return self.garage is not None and self.garage.typed is not None

    def enter(self) -> None:
        self.app.display.name("Paused" if self.paused else "Results" if self.menu else "Race")
        if self._assists != self.app.settings.assists:
            self._assists = self.tuning.assists = self.app.settings.assists
            for driver in self._player_drivers:
                driver.choose_assists(self._assists)

    def leave(self) -> None:
        self._close_garage()
        self.mode.leave(self.run)

    def _try(self, act: Callable[[], object]) -> None:
        """If a file has gone bad since the game began, say so and carry on as before."""
        try:
            act()
        except InputError as error:
            self.race.report(Fault.caught(error.file.name if error.file else "loading", error))

    def _restart(self) -> None:
        if self.mode.repeatable or self.player.finish_time is None:
            self._try(self._start)

    def _exit_race(self) -> None:
        self._hurrying = True
        if not self.mode.waiting_for_field(self.run):
            self.app.close()

    def _pause(self) -> None:
        app, shared = self.app, len(self._overlays) > 1
        items = [
            MenuItem("Drive", self._resume),
            *[MenuItem("Restart", self._restart)] * (self.mode.repeatable or self.player.finish_time is None),
            *[MenuItem("Garage", self.toggle_garage)] * (not shared),
            MenuItem("Settings", lambda: app.open(SettingsPage(app))),
            MenuItem(self.mode.exit_label, self._exit_race),
            MenuItem("Main menu", lambda: app.leave(keep=1)),
            MenuItem("Quit", lambda: app.leave(keep=0)),
        ]
        self.paused, self.menu = True, Menu(lambda: items, 38)
        app.input.stop_repeating()
        app.display.name("Paused")

    def _show_results(self) -> None:
        app, recorder = self.app, self.run.recorder
        exit_label = MenuItem(self.mode.exit_label, self._exit_race)
        items = [MenuItem("Race again", self._restart), exit_label] if self.mode.repeatable else [exit_label]
        if recorder:
            items.append(MenuItem("Watch the replay", lambda: app.open(ReplayScreen(app, recorder.replay()))))
            items.append(MenuItem("Save the replay", lambda: keep_replay(app, recorder.replay())))
        items.append(MenuItem("Main menu", lambda: app.leave(keep=1)))
        if len(self._overlays) == 1:
            self.run.split_screen.views[0].camera.aside = RESULTS_ASIDE
        self.menu, self._results_at = Menu(lambda: items), self.race.time
        app.input.stop_repeating()
        app.display.name("Results")

    def _resume(self) -> None:
        self.paused, self.menu = False, None
        self.app.display.name("Race")

    def toggle_garage(self) -> None:
        """Open or close the garage. There is no room for it in split screen."""
        if self.garage or len(self._overlays) > 1:
            self._close_garage()
        else:
            self.garage = garage.Garage(self.app.display, self.tuning, self.run.hud)

    def _close_garage(self) -> None:
        if self.garage:
            self.garage.close()
        self.garage = None

    def _say(self, words: str) -> None:
        self._toast, self._toast_s = words, TOAST_S

    def interrupt(self) -> None:
        if self._player_drivers and self.menu is None:
            self._pause()

    def handle(self, event: pygame.event.Event) -> None:
        if self.garage:
            self.garage.handle(event)
        elif self.menu and self._shows_menu:
            self.modal.point(self.menu, event)
        if not self.garage and event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_RIGHT:
            self._escape()

    @property
    def _shows_menu(self) -> bool:
        return self.menu is not None and self.garage is None and not self.help_open

    def handle_press(self, press: Press) -> None:
        if self.garage and self.garage.handle_press(press):
            return
        action, _ = self.app.settings.bindings.find(press.control, press.pad is not None)
        covered = self.help_open or self.garage or self.paused
        if press.word == "back" and (covered or press.pad is None):
            self._escape()
        elif self.menu and self._shows_menu and press.word and not (self.paused and action == "pause"):
            if (
                self.paused or self.race.time > self._results_at + IGNORE_INPUT_S
            ) and self.menu.handle_action(press.word):
                self.app.audio.blip("choose" if press.word == "enter" else "move")
        elif not press.repeat:
            self._act(action, press)
            if self.garage:
                self.garage.refresh()

    def _act(self, action: str, press: Press) -> None:
        anywhere: dict[str, Callable[[], object]] = {
            "restart": self._restart,
            "garage": self.toggle_garage,
            "help": lambda: setattr(self, "help_open", not self.help_open),
            "flip": lambda: self._try(self.tuning.flip),
            "freeze": lambda: setattr(self.clock, "frozen", not self.clock.frozen),
            "step": self.clock.step,
            "slow": self.clock.slow_down,
            "pause": self._escape,
            "camera": lambda: self.app.change_settings(
                camera=cycle(("north", "heading"), self.app.settings.camera, 1)
            ),
        }
        if action in anywhere:
            anywhere[action]()
        elif not action and press.pad is None:
            for hud in self.run.huds:
                slot = hud.overlays.toggle(press.control)
                if slot and hud is self.run.hud and not hud.overlays.applies(slot, hud.readings.frame):
                    self._say(f"{slot.title} has nothing to show now")
        for driver, competitor in (
            zip(self._player_drivers, self.run.players, strict=False) if self.menu is None else ()
        ):
            driver.tap(press)
            if driver.action_of(press) == "rescue" and competitor.finish_time is None and not self.help_open:
                self.race.rescue(competitor)

    def _escape(self) -> None:
        """Close whatever is on top, or else pause."""
        if self.help_open:
            self.help_open = False
        elif self.garage:
            self._close_garage()
        elif self.paused:
            self._resume()
        elif self.menu is None:
            self._pause()
        elif self.race.time > self._results_at + IGNORE_INPUT_S:
            self._exit_race()

    def update(self, seconds: float) -> None:
        """Run the ticks that `seconds` of real time are worth, and take up any saved files."""
        self._frame_began = perf_counter()
        self._toast_s -= seconds
        self._since_poll_s += seconds
        if self.reloading and self._since_poll_s >= POLL_S:
            self._since_poll_s = 0.0
            self._reload()
        if self.garage:
            self.garage.update()
        for driver in self._player_drivers:
            driver.busy_keys = _EVERY_KEY if self.takes_every_key else garage.KEYS if self.garage else ()
            driver.busy_buttons = garage.BUTTONS if self.garage else ()
        ticks, elapsed = (0, 0.0) if self.paused or self.help_open else self.clock.advance(seconds)
        if ticks and (self.clock.frozen or self.clock.speed < 1):
            self.mode.on_time_scaled("slow motion")
        for _ in range(ticks):
            self._tick()
        while (
            self._hurrying
            and self.mode.waiting_for_field(self.run)
            and perf_counter() < self._frame_began + HURRY_S
        ):
            self._tick()
        run = self.run
        run.live.interpolate(self.clock.blend)
        self.mode.before_picture(run)
        run.split_screen.advance(elapsed, self.app.settings)
        if elapsed and not self.clock.frozen:
            self.app.audio.listen(run.live, [competitor.index for competitor in run.players])
        if self._hurrying and not self.app.done:
            self._exit_race()

    def _reload(self) -> None:
        if self.tuning.poll():
            self.run.load_overlays(afresh=False)
            self.run.hud.keep_faults = True
            self._say("Reloaded")
            if self.garage:
                self.garage.refresh()

    def _tick(self) -> None:
        if self.app.done:
            return
        self.run.tick()
        self.mode.after_tick(self.run)
        if self.menu is None and self.run.decided:
            self._show_results()
        self.app.done = self.app.watch(self.race)

    def update_behind(self, seconds: float) -> None:
        """It stands still, but its camera follows the settings."""
        self.run.split_screen.advance(seconds, self.app.settings)

    def draw_behind(self) -> None:
        self.run.split_screen.draw(with_hud=False)

    def draw(self) -> None:
        window, run, waiting = self.app.display.begin(), self.run, self.tuning.waiting
        control = run.hud.control_for or str
        status = (
            self._toast * (self._toast_s > 0 and not self.race.open_faults),
            "Waiting for the others to finish" * self._hurrying,
            self.clock.label(control),
            f"This change needs a restart ({control('restart')}): {', '.join(waiting)}" * bool(waiting),
        )
        run.hud.status, run.hud.covered = "   ·   ".join(filter(None, status)), self.garage is not None
        for hud in run.huds:
            hud.quiet = self._shows_menu or self.help_open
        run.split_screen.draw(with_hud=self.paused or not self._shows_menu or bool(self.race.open_faults))
        if self.garage:
            self.garage.draw(window.width, ui_scale(window.width, window.height))
        if self.help_open:
            self.modal.draw_help(self.overlays)
        elif self.menu and self._shows_menu and self.paused:
            self.modal.draw_menu(
                self.menu, PAUSE_WIDTH, 62, lambda panel: panel.text((26, 33), "Paused", size=26)
            )
        elif self.menu and self._shows_menu:
            height = self.mode.results_height(run)
            self.modal.draw_menu(
                self.menu, results.WIDTH, height, lambda panel: self.mode.draw_results(panel, run)
            )
        if self._frame_began:
            self._frame_ms.append(1e3 * (perf_counter() - self._frame_began))
