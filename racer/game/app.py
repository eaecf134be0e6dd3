"""The running game: its stack of screens, and the state that they share."""

import os
import sys
from collections.abc import Callable
from functools import cached_property, partial
from math import inf
from pathlib import Path
from random import Random
from time import perf_counter

import pygame

from racer.career.career import Career
from racer.career.wins import liveries
from racer.catalog.catalog import Catalog
from racer.files import input_warnings
from racer.files.errors import InputError, printable
from racer.files.folders import home_folder
from racer.files.user_store import Store
from racer.game.catalog_cache import CatalogCache
from racer.game.gfx.display import Display
from racer.game.hud.overlays.overlay_host import Overlays
from racer.game.input.presses import InputState, Press, is_full_screen_shortcut
from racer.game.preferences.settings import Settings
from racer.game.sound.audio_output import AudioOutput
from racer.game.toasts import Toasts
from racer.game.view.split_screen import SharedGround
from racer.session.outputs import NO_OUTPUTS


class Screen:
    """The base class of everything that the window shows. Only the top screen of the stack runs."""

    has_backdrop = False
    """Whether this screen stays visible as the background of menu pages that are opened over it."""

    def __init__(self, app: "App") -> None:
        self.app = app

    def enter(self) -> None:
        """Called when the screen comes to the top of the stack."""

    def leave(self) -> None:
        """Called when the screen is closed, including when the whole game quits."""

    def has_unsaved_work(self) -> bool:
        """Whether closing the screen now would lose work or progress, so that `App.leave` asks first."""
        return False

    def ask_to_leave(self, then: Callable[[], object]) -> None:
        """Ask the player what to do with unsaved work before the screen closes.

        Call `then` once the work is saved or discarded. Do not call it if the player cancels.
        """

    def handle_press(self, press: Press) -> None:
        """Handle a press of a key or a pad button."""

    def handle(self, event: pygame.event.Event) -> None:
        """Handle a raw window event, such as mouse movement, typed text or a change of focus."""

    def take_file(self, path: Path) -> bool:
        """Use a file that was dropped on the window, or return False to leave it to the screens below."""
        return False

    def interrupt(self) -> None:
        """Called when the window loses focus, or a gamepad is disconnected."""

    def update(self, seconds: float) -> None:
        """Advance the screen by `seconds` of real time."""

    def draw(self) -> None:
        """Draw one frame."""

    def update_behind(self, seconds: float) -> None:
        """Advance by `seconds` while this screen is the background of a menu page opened over it."""

    def draw_behind(self) -> None:
        """Draw this screen as the background of a menu page opened over it."""

    @property
    def race_area(self) -> pygame.Rect:
        """The part of the window that a workbench's docks leave free, in pixels, for pop-up messages."""
        return self.app.display.begin()

    @property
    def cars_in_view(self) -> list[pygame.Rect]:
        """The rectangle around each player's car, in window pixels, for pop-up messages to avoid."""
        return []

    @property
    def takes_every_key(self) -> bool:
        """Whether the player is typing or binding a key, so that global shortcuts are turned off."""
        return False


class App:
    """The running game: its screens, settings, input and audio.

    The sound device and the gamepads are not opened until `connect` is called.
    """

    def __init__(self, display: Display, catalog: Catalog) -> None:
        self.display = display
        self.catalog = catalog
        self.toasts = Toasts(display)
        self.input = InputState()
        self.audio = AudioOutput(self.report)
        self.catalog_cache = CatalogCache(catalog)
        self.screens: list[Screen] = []
        self.done = False
        self.random = Random()
        """The source of seeds for races that are started from the menus."""
        self.ground = SharedGround()
        self.outputs = NO_OUTPUTS
        """Where races send their telemetry, replay and sound, unless a race screen is given other outputs."""
        self.tick_budget_s = inf
        """The most real time that one frame may spend on simulation ticks, in seconds.

        If the ticks need more, the race runs slower than real time.
        """
        self._store: Store[Settings] | None = None
        self.settings = Settings()

    def load_settings(self) -> None:
        """Load the player's settings file, and save later changes to it."""
        path = home_folder() / "settings.toml"
        is_new_player = not os.path.lexists(path)
        self._store = Store(path, Settings, self.report)
        self.settings = self._store.value
        if is_new_player:
            self.change_settings(braking_line=True)
        self.input.devices.configure(self.settings)

    def connect(self) -> None:
        """Open the sound device and the gamepads."""
        self.input.pads.start(self.settings.bluetooth_rumble)
        self.audio.open()

    def change_settings(self, **changes: object) -> None:
        """Change the named settings, save them, and apply them to the window and the input devices."""
        before = self.settings
        self.settings = before.changed(**changes)
        self.input.devices.configure(self.settings)
        if self._store and self.settings != before:
            self._store.change(partial(Settings.merged, before=before, after=self.settings))
        if (self.settings.fullscreen, self.settings.window) != (before.fullscreen, before.window):
            self.display.arrange(self.settings.window_size, self.settings.fullscreen)

    def key_for(self, action: str) -> str:
        """Return the name of the first key that is bound to an action."""
        return self.input.labels.key(self.settings.bindings.table[action][0])

    def switch_camera(self) -> None:
        """Change the camera between north up and the car's heading up, and save the choice."""
        self.change_settings(camera="heading" if self.settings.camera == "north" else "north")

    def save_overlays(self, overlays: Overlays) -> None:
        """Save which overlays the player has turned on or off, and their options, for the next workbench."""
        if changed := overlays.changed_settings():
            self.change_settings(overlays=self.settings.overlays | changed)

    @cached_property
    def career(self) -> Career:
        """The player's stored progress, read on first use."""
        return Career(self.catalog, self.report)

    def save_pending(self) -> None:
        """Try again to save any changes to the career or the settings that could not be saved earlier."""
        self.career.save_pending()
        if self._store:
            self._store.save_pending()

    @property
    def paint(self) -> dict[str, str]:
        """The appearance values that the chosen livery overrides on the player's car."""
        livery = liveries().get(self.settings.livery.lower())
        return livery.paint if livery else {}

    def report(self, problem: str) -> None:
        """Show a problem as a toast in the window, and print it on standard error."""
        print(printable(f"racer: {problem}."), file=sys.stderr)
        self.toasts.say(printable(problem[:1].upper() + problem[1:]), warning=True)

    def attempt(self, act: Callable[[], object]) -> None:
        """Call `act`. If it raises `InputError`, report the error and carry on."""
        try:
            act()
        except InputError as error:
            self.report(str(error))

    def open(self, *screens: Screen) -> None:
        """Put screens on the stack, the last on top."""
        self.screens += screens
        self._enter_top()

    def close(self, keep: int | None = None) -> None:
        """Close the top screen, or if `keep` is given, all but the bottom `keep` screens of the stack.

        The game quits when no screen is left.
        """
        for _ in range(1 if keep is None else len(self.screens) - keep):
            self.screens.pop().leave()
        self.done = not self.screens
        if self.screens:
            self._enter_top()

    def leave(self, keep: int) -> None:
        """Close all but the bottom `keep` screens of the stack, asking first about any unsaved work.

        If the player cancels, the screen with the unsaved work stays open, as do those below it.
        """
        holder = next((screen for screen in reversed(self.screens[keep:]) if screen.has_unsaved_work()), None)
        self.close(keep=self.screens.index(holder) + 1 if holder else keep)
        if holder:
            holder.ask_to_leave(lambda: self.leave(keep))

    def _enter_top(self) -> None:
        self.input.stop_repeating()
        self.screens[-1].enter()

    def handle(self, event: pygame.event.Event) -> None:
        """Handle one event from the window."""
        if self.done:
            return
        screen = self.screens[-1]
        if event.type == pygame.QUIT:
            self.leave(keep=0)
            return
        if event.type == pygame.DROPFILE:
            self.attempt(partial(self._offer_file, Path(event.file)))
            return
        if is_full_screen_shortcut(event, self.settings.bindings):
            self._switch_full_screen()
            return
        if notice := self.input.devices.handle(event):
            self.toasts.say(notice.text, notice.warning)
        if (notice and notice.lost) or event.type == pygame.WINDOWFOCUSLOST:
            screen.interrupt()
        presses = self.input.take(event)
        screen.handle(event)
        for press in presses:
            self._handle_press(press)

    def _switch_full_screen(self) -> None:
        self.change_settings(fullscreen=not self.settings.fullscreen)

    def _offer_file(self, path: Path) -> None:
        for screen in self.screens[::-1]:
            if screen.take_file(path):
                return
        raise InputError("this window takes no files; to race a lap, run `racer race --trial --ghost FILE`")

    def _handle_press(self, press: Press) -> None:
        if self.done:
            return
        action, _ = self.settings.bindings.find(press.control, press.pad is not None)
        if self.screens[-1].takes_every_key or press.repeat:
            action = ""
        if action == "fullscreen":
            self._switch_full_screen()
        elif action == "mute":
            self.audio.muted = not self.audio.muted
            self.toasts.say("Sound off" if self.audio.muted else "Sound on")
        self.screens[-1].handle_press(press)

    def update(self, seconds: float) -> None:
        """Advance the top screen, the toasts and the sound by `seconds` of real time."""
        began = perf_counter()
        self.display.clock_s += seconds
        while input_warnings.unshown:
            self.toasts.say(input_warnings.unshown.pop(0), warning=True)
        self.toasts.update(seconds)
        for press in self.input.repeats(seconds):
            self._handle_press(press)
        if not self.done:
            self.screens[-1].update(seconds)
        chores = self.display.chores
        chores.note_update(perf_counter() - began)
        self.audio.feed(self.settings, seconds, can_report=not chores.is_heavy)

    def draw(self) -> None:
        """Draw one frame."""
        if self.screens:
            screen = self.screens[-1]
            screen.draw()
            if self.toasts.has_messages:
                self.toasts.draw(screen.race_area, screen.cars_in_view)
