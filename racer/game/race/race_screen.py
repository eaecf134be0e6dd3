"""The race screen."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from math import hypot
from time import perf_counter

import pygame

from racer.files.errors import InputError
from racer.files.faults import Fault
from racer.game.app import App, Screen
from racer.game.garage import garage
from racer.game.gfx.panel import ui_scale
from racer.game.hud.car_hud import HudState, other_style
from racer.game.hud.overlays.overlay_host import Overlays
from racer.game.input.presses import Press
from racer.game.race.activity import ModeView
from racer.game.race.controls import RaceControls
from racer.game.race.hold_guard import Hold, HoldGuard
from racer.game.race.menus import RaceMenus
from racer.game.race.presenter import RacePresenter
from racer.game.ui.dialog import confirm
from racer.game.ui.menu import Menu, MenuItem, cycle
from racer.game.ui.modal import Modal
from racer.game.view.race_clock import RaceClock
from racer.modes.standard import QuickRace
from racer.race.competitor import Competitor
from racer.race.race import Race
from racer.race.rules import COUNTDOWN_S
from racer.session.hot_reload import HotReload
from racer.session.live_tuning import LiveTuning
from racer.session.outputs import RaceOutputs
from racer.session.race_config import RaceConfig

POLL_S = 0.25
"""How often it looks for saved files."""
TOAST_S = 2.5
FAST_FORWARD_S = 0.03
"""Of each frame, spent on ticks while the rest of the field is being started or run in."""
FRAMES_TIMED = 90
HUD_NAMES = {"off": "Off", "race": "Racing", "engineer": "Engineer"}
SLOW_FRAMES = 5
"""After this many frames in a row that drop ticks, the status line says so."""
RESCUE_HOLD_SPEED = 8.0
"""Speed in m/s above which a rescue needs a hold in any race, since it stops the car."""
HOLD_VERBS = {
    "restart": "restart",
    "rewind": "rewind",
    "loop": "loop the corner",
    "slow": "slow time",
    "step": "step a tick",
    "flip": "change setup",
    "garage": "open the garage",
    "rescue": "be rescued",
}


def _rescue_cost(race: Race, car: Competitor) -> str:
    if race.rules.laps is None or race.time <= car.start_time or car.finish_time is not None:
        return ""
    if race.mode_rules and race.mode_rules.rescue_cost:
        return race.mode_rules.rescue_cost
    return "the car stops" if hypot(car.vehicle.vx, car.vehicle.vy) > RESCUE_HOLD_SPEED else ""


class RaceScreen(Screen):
    """The screen of a race: its input, clock, garage and menus. It outlives restarts, each a new `run`."""

    has_backdrop = True

    def __init__(
        self,
        app: App,
        config: RaceConfig,
        view: ModeView | None = None,
        autopilot: bool = False,
        outputs: RaceOutputs | None = None,
    ) -> None:
        super().__init__(app)
        config.catalog.refresh()
        self.view, self.tuning = view or ModeView(QuickRace()), LiveTuning(replace(config, paint=app.paint))
        self.hot_reload, self._outputs = HotReload(self.tuning), outputs or app.outputs
        self.quit_when: Callable[[Race], bool] | None = None
        """Is asked after each tick, and ends the game by returning True."""
        self._controls = RaceControls(app, config, autopilot)
        self._overlays = [
            Overlays(lambda fault: self.race.report(fault)) for _ in range(1 + len(config.other_players))
        ]
        self.overlays = self._overlays[0]
        self.help_open = self._fast_forward = False
        self.reloading = True
        self.hud_style = self.view.mode.hud
        self.clock = RaceClock()
        self.garage: garage.Garage | None = None
        self.modal = Modal(app)
        self._guard = HoldGuard()
        self._may_rewind = False
        self._may_leave = False
        self._slow_frames = 0
        self._tick_ms = 0.0
        self._frame_ms: deque[float] = deque(maxlen=FRAMES_TIMED)
        self._assists = app.settings.assists
        self._since_poll_s = self._toast_s = self._frame_began = 0.0
        self._toast = self._start_note = ""
        self._start()

    def _start(self) -> None:
        app, session = self.app, self.tuning.start(*self._controls.drivers)
        session.mode = self.view.mode
        session.send_to(self._outputs)
        self.run = run = RacePresenter(
            app, self.tuning, self._controls.drivers, self._overlays, self._frame_ms
        )
        self.view.begin(app, run)
        self.garage = self.garage and garage.Garage(app.display, self.tuning, run.hud)
        self.menus = RaceMenus(
            app, run, self.view, self._restart, self._exit_race, self.toggle_garage, self._hud_item
        )
        self.clock.frozen = self._has_reloaded = False
        self._guard.cancel()
        app.display.name(self.menus.title)

    @property
    def menu(self) -> Menu | None:
        """The pause menu or the results, if one is open."""
        return self.menus.menu

    @property
    def paused(self) -> bool:
        """Whether the pause menu is open."""
        return self.menus.paused

    @property
    def race(self) -> Race:
        """The race that is running."""
        return self.run.race

    @property
    def player(self) -> Competitor:
        """The first player's car."""
        return self.run.player

    @property
    def takes_every_key(self) -> bool:
        return self.garage is not None and self.garage.typed is not None

    def enter(self) -> None:
        self.app.display.name(self.menus.title)
        if self._assists != self.app.settings.assists:
            self._assists = self.tuning.assists = self.app.settings.assists
            for driver in self._controls.drivers:
                driver.choose_assists(self._assists)

    def leave(self) -> None:
        self._close_garage()
        while self._waiting_for_field:
            self.run.session.step()
        self.view.leave(self.run)
        # Under regulations, the cup, the rally or the challenge keeps the setup.
        if self.tuning.config.regulations is None:
            self.app.attempt(self._save_edits)

    def _save_edits(self) -> None:
        for name in self.tuning.save_edits():
            self.app.toasts.say(f"Your garage edits are kept as the setup {name}")

    def holds_work(self) -> bool:
        return not self._may_leave and bool(self.menus.cost_of("leave"))

    def ask_to_leave(self, then: Callable[[], object]) -> None:
        def leave() -> None:
            self._may_leave = True
            then()

        self.interrupt()
        confirm(self.app, self.view.leave_label, self.menus.cost_of("leave"), leave)

    def _try(self, act: Callable[[], object]) -> None:
        """Run an action. If a file has gone bad since the game began, report it and carry on as before."""
        try:
            act()
        except InputError as error:
            self.race.report(Fault.caught(error.file.name if error.file else "loading", error))

    def _restart(self) -> None:
        if self.menus.can_restart:
            self._try(self._start)

    @property
    def _waiting_for_field(self) -> bool:
        return self.view.mode.waiting_for_field(self.race)

    @property
    def _waiting_to_start(self) -> bool:
        """Whether the first person's countdown has yet to begin, because other cars start before."""
        first = min(player.start_time for player in self.race.players)
        return bool(self._controls.people and first) and self.race.time < first - COUNTDOWN_S

    def _should_fast_forward(self, stopped: bool) -> bool:
        """Whether to run ticks as fast as they go."""
        skips = self._waiting_to_start and not (stopped or self.clock.frozen or self.app.done)
        return skips or (self._fast_forward and self._waiting_for_field)

    def _exit_race(self) -> None:
        self._fast_forward = True
        if not self._waiting_for_field:
            self.app.close()

    def toggle_garage(self) -> None:
        """Open or close the garage. There is no room for it in split screen."""
        if self.garage or len(self._overlays) > 1:
            self._close_garage()
        else:
            self.garage = garage.Garage(self.app.display, self.tuning, self.run.hud)

    def _switch_hud(self) -> None:
        self.hud_style = other_style(self.hud_style)
        if self.menu:
            self.menu.refresh()

    def _hud_item(self) -> MenuItem:
        """The pause menu's row for the HUD, since a pad has no button to spare."""
        return MenuItem("HUD", None, HUD_NAMES[self.hud_style], lambda step: self._switch_hud())

    @property
    def cars_in_view(self) -> list[pygame.Rect]:
        return [view.car_box for view in self.run.split_screen.views]

    def _close_garage(self) -> None:
        if self.garage:
            self.garage.close()
        self.garage = None

    def _show_toast(self, text: str) -> None:
        self._toast, self._toast_s = text, TOAST_S

    def interrupt(self) -> None:
        if self._controls.drivers and self.menu is None:
            self.menus.pause()

    def handle(self, event: pygame.event.Event) -> None:
        if self.garage:
            self.garage.handle(event)
        elif self.menu and self._shows_menu:
            self.modal.point(self.menu, event)
        elif not self.help_open and self.overlays.cursor.handle(event, self.app.display):
            self.clock.frozen = True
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
        if press.menu_action == "back" and (covered or press.pad is None):
            self._escape()
        elif self.menu and self._shows_menu and press.menu_action and not (self.paused and action == "pause"):
            if self.menus.takes_input and self.menu.handle_action(press.menu_action):
                self.app.audio.blip("choose" if press.menu_action == "enter" else "move")
        elif self.clock.frozen and press.control in ("left", "right"):
            self.overlays.cursor.step(1 if press.control == "right" else -1)
        elif not press.repeat:
            self._guard_action(action, press)

    def _cost_of(self, action: str, press: Press) -> str:
        """Return what a control would cost now. One that costs anything works only when it is held."""
        race = self.race
        only_undoes = {
            "garage": self.garage is not None,
            "loop": self.run.rewind.loop is not None,
            "step": not self.clock.frozen,
        }
        if only_undoes.get(action):
            return ""
        if action == "rescue":
            pairs = zip(self.run.players, self._controls.drivers, strict=False)
            return next((_rescue_cost(race, car) for car, driver in pairs if driver.action_of(press)), "")
        if cost := self.menus.cost_of(action):
            return cost
        is_racing = race.time > 0 and race.rules.laps is not None and not self.run.decided
        return (
            "the race so far is lost" if action == "restart" and is_racing and self._controls.drivers else ""
        )

    def _guard_action(self, action: str, press: Press) -> None:
        def act() -> None:
            self._run_action(action, press)
            if self.garage:
                self.garage.refresh()

        if cost := self._cost_of(action, press):
            people = [
                person for person in self._controls.people if person.holds(action)
            ] or self._controls.people
            hint = f"Hold {people[0].label(action)} to {HOLD_VERBS[action]}: {cost}"
            self._guard.begin(Hold(hint, lambda: any(person.holds(action) for person in people), act))
        else:
            act()

    def _run_action(self, action: str, press: Press) -> None:
        anywhere: dict[str, Callable[[], object]] = {
            "restart": self._restart,
            "garage": self.toggle_garage,
            "hud": self._switch_hud,
            "help": lambda: setattr(self, "help_open", not self.help_open),
            "flip": lambda: self._try(self.tuning.flip),
            "freeze": lambda: setattr(self.clock, "frozen", not self.clock.frozen),
            "loop": self._toggle_loop,
            "rewind": lambda: setattr(self, "_may_rewind", True),
            "step": self.clock.step,
            "slow": self.clock.slow_down,
            "pause": self._escape,
            "camera": lambda: self.app.change_settings(
                camera=cycle(("north", "heading"), self.app.settings.camera, 1)
            ),
        }
        if action in ("slow", "step") and not self.view.mode.allows_slow_motion:
            self._show_toast("Slow motion is not allowed here")
        elif action in anywhere:
            anywhere[action]()
        elif not action and press.pad is None:
            for hud in self.run.huds:
                slot = hud.overlays.toggle(press.control)
                if slot and hud is self.run.hud and not hud.overlays.applies(slot, hud.readings.frame):
                    self._show_toast(f"{slot.title} has nothing to show now")
        if self.menu is None and not (self.help_open and action == "rescue"):
            self._controls.tap(press, self._held_for_garage)

    def _toggle_loop(self) -> None:
        if self.menu is None and not self.run.rewind.toggle_loop():
            self._show_toast("Drive a corner first, and then loop it")

    def _escape(self) -> None:
        """Close whatever is on top, or else pause."""
        if self.help_open:
            self.help_open = False
        elif self.garage:
            self._close_garage()
        elif self.paused:
            self.menus.resume()
        elif self.menu is None:
            self.menus.pause()
        elif self.menus.takes_input:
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
        self._controls.share(self.garage, self.race.time <= 0)
        self._start_note = self.view.prepare(self.run, seconds)
        rewind = self.run.rewind
        stopped = self.paused or self.help_open or self._held_for_garage or bool(self._start_note)
        self._guard.update(seconds)
        self._may_rewind = self._may_rewind and self._controls.holds("rewind")
        if not stopped:
            rewind.update(self._may_rewind, seconds)
        ticks, elapsed = (0, 0.0) if stopped or rewind.rewinding else self.clock.advance(seconds)
        if ticks and (self.clock.frozen or self.clock.speed < 1):
            self.view.mode.invalidate("slow motion")
        self._run_ticks(ticks)
        deadline = self._frame_began + FAST_FORWARD_S
        while self._should_fast_forward(stopped or rewind.rewinding) and perf_counter() < deadline:
            self._tick()
        run = self.run
        run.show(self.clock.blend)
        self.view.before_draw(run)
        run.split_screen.advance(seconds if rewind.rewinding else elapsed, self.app.settings)
        if elapsed and not self.clock.frozen:
            self.app.audio.listen(run.split_screen, self.clock.speed)
        if self._fast_forward and not self.app.done:
            self._exit_race()

    @property
    def _held_for_garage(self) -> bool:
        """Whether the race stands still, because the garage has controls that the player was driving with."""
        return self.garage is not None and self.menu is None and self._controls.taken_by(self.garage)

    def _reload(self) -> None:
        if self.hot_reload.poll():
            self.run.load_overlays(afresh=False)
            self._has_reloaded = True
            self._show_toast("Reloaded")
            if self.garage:
                self.garage.refresh()

    def _run_ticks(self, count: int) -> None:
        """Run a frame's ticks, but drop those that would keep the window from responding."""
        began = perf_counter()
        for done in range(1, count + 1):
            self._tick()
            spent_s = perf_counter() - began
            if spent_s > self.app.tick_budget_s and done < count:
                self._slow_frames += 1
                self._tick_ms = 1000 * spent_s / done
                return
        self._slow_frames = 0

    def _tick(self) -> None:
        if self.app.done:
            return
        self.run.tick()
        if self.menu is None and self.run.decided:
            self.menus.show_results()
        if self.quit_when:
            self.app.done = self.quit_when(self.race)

    def update_behind(self, seconds: float) -> None:
        """It stands still, but its camera follows the settings."""
        self.run.split_screen.advance(seconds, self.app.settings)

    def draw_behind(self) -> None:
        self.run.split_screen.draw(with_hud=False)

    def _key_for(self, action: str) -> str:
        """An action's first key, for a race on autopilot."""
        return self.app.input.labels.key(self.app.settings.bindings.table[action][0])

    def _status(self) -> str:
        control, waiting = self.run.hud.control_for or self._key_for, self.tuning.waiting
        if self._guard.hint:
            return self._guard.hint
        is_slow = self._slow_frames >= SLOW_FRAMES
        notes = (
            f"Running slow: a tick takes {self._tick_ms:.0f} ms. The timings overlay shows why"
            if is_slow
            else "",
            self._toast if self._toast_s > 0 and not self.race.open_faults else "",
            "Waiting for the others to finish" if self._fast_forward else "",
            "The cars ahead are starting" if self._waiting_to_start else self._start_note,
            self.clock.label(control),
            self.run.rewind.label(control) or (self.view.mode.rewind_cost if self.run.rewind.used else ""),
            f"This change needs a restart ({control('restart')}): {', '.join(waiting)}" if waiting else "",
        )
        return "   ·   ".join(filter(None, notes))

    def draw(self) -> None:
        window, run, quiet = self.app.display.begin(), self.run, self._shows_menu or self.help_open
        own = HudState(
            self._status(),
            quiet,
            self.garage is not None,
            self._has_reloaded,
            self._controls.garage_note(self.garage) if self.garage and self.menu is None else "",
            self.hud_style,
        )
        for hud in run.huds:
            hud.state = own if hud is run.hud else HudState(quiet=quiet, style=self.hud_style)
        run.split_screen.draw(with_hud=self.paused or not self._shows_menu or bool(self.race.open_faults))
        if self.garage:
            self.garage.draw(window.width, ui_scale(window.width, window.height))
        if self.help_open:
            self.modal.draw_help(self.overlays)
        elif self._shows_menu:
            self.menus.draw(self.modal)
        if self._frame_began:
            self._frame_ms.append(1e3 * (perf_counter() - self._frame_began))
