"""The screen on which people race."""

from collections.abc import Callable

import pygame

from racer.game.app import App, Screen
from racer.game.garage.garage import SIZE as GARAGE_SIZE
from racer.game.garage.garage import Garage
from racer.game.hud.hud_state import HudState
from racer.game.input.presses import Press, is_right_click
from racer.game.race.activity import REWIND_ACTIONS, Activity
from racer.game.race.control_costs import HOLD_VERBS, control_cost
from racer.game.race.controls import RaceControls
from racer.game.race.hold_guard import Hold, HoldGuard
from racer.game.race.menus import RaceMenus
from racer.game.race.presenter import RacePresenter
from racer.game.race.running_race import RunningRace
from racer.game.race.view_controls import ViewControls
from racer.game.ui.dialog import confirm
from racer.game.ui.menu import Menu
from racer.game.ui.modal import Modal
from racer.game.view.split_screen import SplitScreen
from racer.race.competitor import Competitor
from racer.race.race import Race
from racer.race.rules import COUNTDOWN_S
from racer.session.outputs import RaceOutputs
from racer.session.race_config import RaceConfig


class RaceScreen(Screen):
    """A `RunningRace` with the players' controls, the garage, the pause menu and the results."""

    has_backdrop = True

    def __init__(
        self,
        app: App,
        config: RaceConfig,
        activity: Activity | None = None,
        autopilot: bool = False,
        outputs: RaceOutputs | None = None,
    ) -> None:
        super().__init__(app)
        self.activity = activity or Activity()
        self._controls = RaceControls(app, config, autopilot)
        self.running = RunningRace(
            app, config, self.activity, self._after_tick, self._controls.drivers, outputs or app.outputs
        )
        self.view = ViewControls(app, self.running)
        self.quit_when: Callable[[Race], bool] | None = None
        """Called after each tick. The game ends when it returns True."""
        self.reloading = True
        """Whether plugin, car and setup files are reloaded when they are saved during the race."""
        self.garage: Garage | None = None
        self.modal = Modal(app)
        self._guard = HoldGuard()
        self._assists = app.settings.assists
        self._start_note = ""
        self._rewind_held = False
        self._leaving = False
        """Whether the player has asked to leave, and is waiting for the other cars to finish."""
        self._agreed_to_leave = False
        self._create_menus()

    def _create_menus(self) -> None:
        self.menus = RaceMenus(
            self.app, self.running, self.view, self._restart, self._exit, self.toggle_garage
        )
        self.app.display.set_title(self.menus.title)

    @property
    def run(self) -> RacePresenter:
        """The presenter (views, HUDs and sound) of the race in progress. Each restart replaces it."""
        return self.running.run

    @property
    def split_screen(self) -> SplitScreen:
        """The players' views of the race."""
        return self.run.split_screen

    @property
    def race(self) -> Race:
        """The race that is running."""
        return self.run.race

    @property
    def player(self) -> Competitor:
        """The first player's car."""
        return self.run.player

    @property
    def menu(self) -> Menu | None:
        """The pause menu or the results menu, if either is open."""
        return self.menus.menu

    @property
    def takes_every_key(self) -> bool:
        return self._garage_is_typing or self.view.is_typing

    @property
    def _garage_is_typing(self) -> bool:
        return self.garage is not None and self.garage.typed is not None

    @property
    def race_area(self) -> pygame.Rect:
        return self.split_screen.race_area

    @property
    def cars_in_view(self) -> list[pygame.Rect]:
        return self.running.cars_in_view

    def enter(self) -> None:
        self.app.display.set_title(self.menus.title)
        if self._assists != self.app.settings.assists:
            self._assists = self.app.settings.assists
            self.running.tuning.assists = self._assists
            for driver in self._controls.drivers:
                driver.choose_assists(self._assists)

    def leave(self) -> None:
        self.view.stop_typing()
        self._close_garage()
        while self._waiting_for_field:
            self.run.session.step()
        self.activity.leave(self.run)
        if self.activity.remembers_overlays:
            self.app.save_overlays(self.running.overlays)
        # Under regulations, the cup, the rally or the challenge keeps the setup.
        if self.running.tuning.config.regulations is None:
            self.app.attempt(self._save_edits)

    def _save_edits(self) -> None:
        for name in self.running.tuning.save_edits():
            self.app.toasts.say(f"Your garage edits are kept as the setup {name}")

    def has_unsaved_work(self) -> bool:
        return not self._agreed_to_leave and bool(self.running.cost_of("leave"))

    def ask_to_leave(self, then: Callable[[], object]) -> None:
        def leave() -> None:
            self._agreed_to_leave = True
            then()

        self.interrupt()
        confirm(self.app, self.activity.leave_label, self.running.cost_of("leave"), leave)

    def interrupt(self) -> None:
        if self._controls.drivers and self.menu is None:
            self.menus.pause()

    def _restart(self) -> None:
        def start() -> None:
            self.running.start()
            if self.garage:
                self._open_garage()
            self._guard.cancel()
            self._create_menus()

        if self.menus.can_restart:
            self.running.attempt(start)

    def _exit(self) -> None:
        self._leaving = True
        if not self._waiting_for_field:
            self.app.close()

    def toggle_garage(self) -> None:
        """Open or close the garage. It never opens in split screen, which has no room for it."""
        if self.garage or len(self.run.players) > 1:
            self._close_garage()
        else:
            self._open_garage()

    def _open_garage(self) -> None:
        self.garage = Garage(
            self.app.display, self.running.tuning, self.run.hud, self.app.settings.garage_tab
        )
        self.run.hud.workbench.right.scroll = 0.0

    def _close_garage(self) -> None:
        if self.garage:
            self.garage.close()
            self.app.change_settings(garage_tab=self.garage.chosen_tab)
        self.garage = None

    @property
    def _waiting_for_field(self) -> bool:
        return self.activity.waiting_for_field(self.race)

    @property
    def _waiting_to_start(self) -> bool:
        """Whether the first player's countdown has not begun yet, because other cars start earlier."""
        first_start = min(player.start_time for player in self.race.players)
        return bool(self._controls.people and first_start) and self.race.time < first_start - COUNTDOWN_S

    @property
    def _shows_menu(self) -> bool:
        return self.menu is not None and self.garage is None and not self.view.help_open

    @property
    def _paused_for_garage(self) -> bool:
        """Whether the race is paused because the garage uses controls that the player was driving with."""
        return self.garage is not None and self.menu is None and self._controls.taken_by(self.garage)

    def handle(self, event: pygame.event.Event) -> None:
        goes_back = is_right_click(event) and not self.garage and not self.takes_every_key
        if self.menu and self._shows_menu:
            self.modal.point(self.menu, event)
        elif (self._garage_is_typing or not self.view.handle_mouse(event)) and self.garage:
            self.garage.handle(event)
        if goes_back:
            self._escape()

    def handle_press(self, press: Press) -> None:
        if self.view.handle_typing(press):
            return
        if self.garage and self.garage.handle_press(press):
            return
        action, _ = self.app.settings.bindings.find(press.control, press.pad is not None)
        is_covered = self.view.help_open or self.garage or self.menus.paused
        resumes = self.menus.paused and action == "pause"
        if press.menu_action == "back" and (is_covered or press.pad is None):
            self._escape()
        elif self.menu and self._shows_menu and press.menu_action and not resumes:
            if self.menus.takes_input and self.menu.handle_action(press.menu_action):
                self.app.audio.blip("choose" if press.menu_action == "enter" else "move")
        elif not self.view.handle_key(press) and not press.repeat:
            self._guard_action(action, press)

    def _guard_action(self, action: str, press: Press) -> None:
        """Carry out a control's action, but require a long press if the action would cost the player.

        A cost is a penalty, or the loss of points or of a record. An action with no cost runs at once.
        """
        cost = control_cost(self.running, action, press, self.garage is not None)
        if not cost:
            self._run_action(action, press)
            return
        people = [
            person for person in self._controls.people if person.is_holding(action)
        ] or self._controls.people
        self._guard.begin(
            Hold(
                hint=f"Hold {people[0].label(action)} to {HOLD_VERBS[action]}: {cost}",
                is_held=lambda: any(person.is_holding(action) for person in people),
                act=lambda: self._run_action(action, press),
            )
        )

    def _run_action(self, action: str, press: Press) -> None:
        if action in REWIND_ACTIONS and self._cursor_time is not None:
            self._jump_to_cursor(self._cursor_time, loop=action == "loop")
        elif action == "restart":
            self._restart()
        elif action == "garage":
            self.toggle_garage()
        elif action == "flip":
            self.running.attempt(self.running.tuning.flip)
        elif action == "loop":
            if self.menu is None and not self.run.rewind.toggle_loop():
                self.view.say("Drive a corner first, and then loop it")
        elif action == "rewind" and self.running.overlays.cursor.frame:
            self.view.say("The race cannot be put back now")
        elif action == "rewind":
            # A press on the grid is free, so it must not begin a rewind once the race has started.
            self._rewind_held = self.run.rewind.available
        elif action == "pause":
            self._escape()
        else:
            self.view.run_action(action, press)
        if self.menu is None and not (self.view.help_open and action == "rescue"):
            self._controls.tap(press, self._paused_for_garage)
        if self.menu and action == "hud":
            self.menu.refresh()
        if self.garage:
            self.garage.refresh()

    @property
    def _cursor_time(self) -> float | None:
        """The race time at the graphs' cursor, or None unless the race can be put back to that time."""
        frame = self.running.overlays.cursor.frame
        return frame["time"] if frame and self.run.rewind.available and self.menu is None else None

    def _jump_to_cursor(self, time: float, loop: bool) -> None:
        if not loop:
            self.run.rewind.drive_on_from(time)
        elif not self.run.rewind.loop_from(time):
            self.view.say("Drag the cursor further back to loop from it")
            return
        self.running.clock.frozen = False

    def _escape(self) -> None:
        """Go back one step: close the help, the garage or the pause menu, or else pause the race.

        If the results are showing, leave the race.
        """
        if self.view.help_open:
            self.view.help_open = False
        elif self.garage:
            self._close_garage()
        elif self.menus.paused:
            self.menus.resume()
        elif self.menu is None:
            self.menus.pause()
        elif self.menus.takes_input:
            self._exit()

    def update(self, seconds: float) -> None:
        running = self.running
        running.begin_frame(seconds)
        if self.reloading and running.reload_if_changed():
            self.view.say("Reloaded")
            if self.garage:
                self.garage.refresh()
        if self.garage:
            self.garage.update()
        if self._shows_menu:
            self.view.stop_typing()
        self._controls.share(self.garage, self.race.time <= 0, self.takes_every_key)
        self._start_note = self.activity.prepare(self.run, seconds)
        is_covered = self.menus.paused or self.view.help_open or self.view.is_typing
        paused = is_covered or self._paused_for_garage or bool(self._start_note)
        self._guard.update(seconds)
        self._rewind_held = self._rewind_held and self._controls.is_holding("rewind")
        if not paused:
            self.run.rewind.update(self._rewind_held, seconds)
        running.advance(seconds, paused, skip_while=lambda: self._should_skip(paused))
        if self._leaving and not self.app.done:
            self._exit()

    def _should_skip(self, paused: bool) -> bool:
        """Whether to run ticks as fast as possible, because the player is only waiting for other cars."""
        if self._leaving and self._waiting_for_field:
            return True
        is_stopped = paused or self.run.rewind.rewinding or self.running.clock.frozen or self.app.done
        return self._waiting_to_start and not is_stopped

    def _after_tick(self) -> None:
        if self.menu is None and self.run.decided:
            self.menus.show_results()
        if self.quit_when:
            self.app.done = self.quit_when(self.race)

    def update_behind(self, seconds: float) -> None:
        """Update only the camera while a menu page covers the race, so that changed settings show."""
        self.split_screen.advance(seconds, self.app.settings)

    def draw_behind(self) -> None:
        self.split_screen.draw(with_hud=False)

    def _status(self) -> str:
        if self._guard.hint:
            return self._guard.hint
        control_for = self.view.control_for
        if self._cursor_time is not None and not self.view.note:
            actions = {"rewind": "Drive from here", "loop": "Loop from here", "freeze": "Back to now"}
            return "   ·   ".join(f"{words}: {control_for(action)}" for action, words in actions.items())
        rewind = self.run.rewind
        notes = [self.running.slow_note, self.running.stop_note, self.view.note]
        if self._leaving:
            notes.append("Waiting for the others to finish")
        notes.append("The cars ahead are starting" if self._waiting_to_start else self._start_note)
        notes.append(self.running.clock.label(control_for))
        if rewind.used:
            notes.append(rewind.label(control_for) or self.activity.rewind_note)
        if waiting := self.running.tuning.waiting:
            notes.append(f"This change needs a restart ({control_for('restart')}): {', '.join(waiting)}")
        return "   ·   ".join(note for note in notes if note)

    def draw(self) -> None:
        state = HudState(
            status=self._status(),
            quiet=self._shows_menu or self.view.help_open,
            garage_size=GARAGE_SIZE if self.garage else None,
            controls_note=self._controls.garage_note(self.garage) if self.garage and not self.menu else "",
            style=self.view.hud_style,
        )
        shows_results = self._shows_menu and not self.menus.paused
        self.running.draw(state, with_hud=not shows_results or bool(self.race.open_faults))
        if self.garage:
            self.garage.draw(self.run.hud.workbench)
        if self.view.help_open:
            self.modal.draw_help(self.running.overlays)
        elif self._shows_menu:
            self.menus.draw(self.modal)
        self.running.end_frame()
