"""The screens that show a challenge's test driver: one to watch a run, and one to tune the car meanwhile."""

from collections.abc import Callable

import pygame

from racer.api import clamp
from racer.game.app import App, Screen
from racer.game.garage.garage import Garage
from racer.game.input.presses import Press, is_right_click
from racer.game.screens.challenges.brief_page import ChallengeState, Command
from racer.game.screens.challenges.driver_run import DriverRun
from racer.session.race_config import RaceConfig
from racer.vehicle.car_spec import CarSpec

SPEEDS = (1, 2, 4)
SETTLE_S = 0.4
"""Seconds after the last edit in a challenge's garage before the test run behind it restarts."""
BRIEF_ASIDE = 0.12
"""How far right the car is drawn so the challenge's page does not hide it, in view widths."""


class WatchScreen(Screen):
    """The screen that shows the test driver making one run of a challenge.

    `on_pass` is called if the run passes, and `on_end` is called if the run fails or is skipped.
    """

    has_backdrop = True

    def __init__(
        self,
        app: App,
        state: ChallengeState,
        config: RaceConfig,
        run: int,
        *,
        on_pass: Command,
        on_end: Command,
        on_garage: Command,
        poll_files: Command,
    ) -> None:
        super().__init__(app)
        self.state = state
        self._title = f"Run {run + 1} of {len(state.challenge.file.runs)}"
        self._on_pass = on_pass
        self._on_end = on_end
        self._on_garage = on_garage
        self._poll_files = poll_files
        self.driver_run = DriverRun(app, state, config, self._title)
        self.running = self.driver_run.running
        self.view = self.driver_run.view

    @property
    def race_area(self) -> pygame.Rect:
        return self.running.run.split_screen.race_area

    @property
    def cars_in_view(self) -> list[pygame.Rect]:
        return self.running.cars_in_view

    @property
    def takes_every_key(self) -> bool:
        return self.view.is_typing

    @property
    def _is_on_top(self) -> bool:
        return self.app.screens[-1] is self

    def enter(self) -> None:
        self.app.display.set_title(self._title)

    def _escape(self) -> None:
        if self.view.help_open:
            self.view.help_open = False
        else:
            self._on_end()

    def _change_speed(self, step: int) -> None:
        index = clamp(SPEEDS.index(self.state.speed) + step, 0, len(SPEEDS) - 1)
        self.state.speed = SPEEDS[int(index)]

    def handle(self, event: pygame.event.Event) -> None:
        was_typing = self.takes_every_key
        if self.view.handle_mouse(event) or was_typing:
            return
        if event.type == pygame.MOUSEWHEEL and event.y:
            self._change_speed(1 if event.y > 0 else -1)
        elif is_right_click(event):
            self._escape()

    def handle_press(self, press: Press) -> None:
        if self.view.handle_typing(press):
            return
        action, _ = self.app.settings.bindings.find(press.control, press.pad is not None)
        if press.menu_action in ("enter", "back"):
            self._escape()
        elif press.menu_action in ("up", "down"):
            self._change_speed(1 if press.menu_action == "up" else -1)
        elif not self.view.handle_key(press) and not press.repeat:
            if action == "restart":
                self.driver_run.restart()
            elif action == "garage":
                self._on_garage()
            elif action == "pause":
                self._escape()
            else:
                self.view.run_action(action, press)

    def update(self, seconds: float) -> None:
        # The end of the run would close this screen in the middle of a word.
        is_typing = self.takes_every_key
        for _ in range(self.state.speed):
            self.running.begin_frame(seconds)
            if self.running.poll_is_due():
                self._poll_files()
            if not self._is_on_top:
                return
            self.running.advance(seconds, paused=self.view.help_open or is_typing)
        result = self.driver_run.result
        if result and not is_typing and self.driver_run.is_done(seconds):
            if result.failure:
                self._on_end()
            else:
                self._on_pass()

    def update_behind(self, seconds: float) -> None:
        split_screen = self.running.run.split_screen
        split_screen.views[0].camera.aside = BRIEF_ASIDE
        split_screen.advance(seconds, self.app.settings)

    def draw_behind(self) -> None:
        self.running.run.split_screen.draw(with_hud=False)

    def _status(self) -> str:
        if self.driver_run.result:
            return ""
        on_pad = self.app.input.on_pad
        notes = (
            f"Speed {self.state.speed} x: {'D-pad up, down' if on_pad else 'Up, Down'}",
            f"Skip: {'A' if on_pad else 'Enter'}",
            f"Garage: {self.driver_run.control_for('garage')}",
        )
        return self.running.clock.label(self.app.key_for) or "   ·   ".join(notes)

    def draw(self) -> None:
        self.driver_run.draw(self._status())


class GarageScreen(Screen):
    """The screen that shows the garage over a test run, which restarts after each change to the car.

    When the player is finished, `done` is called with True to run the test, or with False to return to the
    challenge's page.
    """

    def __init__(
        self,
        app: App,
        state: ChallengeState,
        config: RaceConfig,
        keep_car: Callable[[CarSpec], object],
        done: Callable[[bool], object],
    ) -> None:
        super().__init__(app)
        self._keep_car = keep_car
        self._done = done
        self.driver_run = DriverRun(app, state, config, "Practice run")
        self.running = self.driver_run.running
        self.view = self.driver_run.view
        self._tuning = self.running.tuning
        self.garage = Garage(app.display, self._tuning, self.running.run.hud)
        self._started_with = self._tuning.spec
        self._last_spec = self._tuning.spec
        self._unchanged_s = 0.0

    @property
    def race_area(self) -> pygame.Rect:
        return self.running.run.split_screen.race_area

    @property
    def cars_in_view(self) -> list[pygame.Rect]:
        return self.running.cars_in_view

    @property
    def takes_every_key(self) -> bool:
        return self.garage.typed is not None or self.view.is_typing

    def enter(self) -> None:
        self.app.display.set_title("Garage")

    def leave(self) -> None:
        self.garage.close()
        self._keep_car(self._tuning.spec)

    def _restart(self) -> None:
        self.driver_run.restart()
        self._started_with = self._tuning.spec

    def _escape(self) -> None:
        if self.view.help_open:
            self.view.help_open = False
        else:
            self._done(False)

    def handle(self, event: pygame.event.Event) -> None:
        if is_right_click(event) and self.view.is_typing:
            self.view.stop_typing()
        elif is_right_click(event) and self.app.display.to_pixels(event.pos)[0] < self.garage.origin[0]:
            self._done(True)
        elif self.garage.typed is not None or not self.view.handle_mouse(event):
            self.garage.handle(event)

    def handle_press(self, press: Press) -> None:
        action, _ = self.app.settings.bindings.find(press.control, press.pad is not None)
        if self.view.handle_typing(press) or self.garage.handle_press(press):
            return
        if press.menu_action == "back":
            self._escape()
        elif not self.view.handle_key(press) and not press.repeat:
            self._run_action(action, press)

    def _run_action(self, action: str, press: Press) -> None:
        if action == "garage":
            self._done(True)
        elif action == "pause":
            self._escape()
        elif action == "restart":
            self._restart()
        elif action == "flip":
            self.running.attempt(self._tuning.flip)
        else:
            self.view.run_action(action, press)
        self.garage.refresh()

    def update(self, seconds: float) -> None:
        self.running.begin_frame(seconds)
        if self.running.reload_if_changed():
            self.garage.refresh()
        self.garage.update()
        self.running.advance(seconds, paused=self.view.help_open)
        spec = self._tuning.spec
        self._unchanged_s = self._unchanged_s + seconds if spec is self._last_spec else 0.0
        self._last_spec = spec
        has_settled = spec is not self._started_with and self._unchanged_s > SETTLE_S
        # A restart replaces the overlays, which would end any typing into them.
        if (self.driver_run.is_done(seconds) or has_settled) and not self.view.is_typing:
            self._restart()

    def draw(self) -> None:
        control = self.driver_run.control_for("garage")
        if self.app.input.on_pad:
            status = f"Run the test: {control}   ·   Back to the brief: B"
        else:
            status = f"Run the test: {control} or right click   ·   Back to the brief: Esc"
        if self.running.clock.frozen and not self.driver_run.result:
            status = self.running.clock.label(self.app.key_for)
        self.driver_run.draw(status, self.garage)
