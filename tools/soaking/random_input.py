"""Random keyboard, mouse, pad and window input for the monkey test."""

from collections.abc import Callable
from random import Random

from racer.api import Point
from racer.game.editor import shortcuts
from racer.game.editor.screen import EditorScreen
from racer.game.gfx.display import MIN_WINDOW_SIZE
from racer.game.preferences.bindings import ACTIONS, CODE_KEY, OVERLAY_KEYS
from racer.game.preferences.control_names import AXES, BUTTONS
from racer.game.race.race_screen import RaceScreen
from tools.scripted_user import SCANCODES
from tools.soaking.fixture_files import drop_paths
from tools.soaking.monkey_user import MonkeyUser

import pygame  # isort: skip. racer.game sets SDL's environment first.

MENU_KEYS = (
    *("up", "down", "down", "left", "right", "return") * 3,
    *("escape", "pageup", "pagedown", "insert", "delete", "shift+left", "shift+right"),
)
RACE_KEYS = (
    *(key for action in ACTIONS.values() for key in action.keys if key),
    *map(str.lower, (*OVERLAY_KEYS, CODE_KEY)),
)
TEXTS = (
    "a",
    "7",
    "-1e9",
    "nan",
    " ",
    "é",
    "東京",
    "🏁",
    "\u202e",
    "../",
    "C:\\",
    "CON",
    '"""',
    "#",
    "W" * 31,
)
SIZES = (MIN_WINDOW_SIZE, MIN_WINDOW_SIZE, (641, 363), (640, 900), (1500, 360), (1023, 767))
MAX_HOLD_FRAMES = 12
"""Maximum frames of 0.1 s for which a key is held. About half of the holds last the game's `HOLD_S`."""
WINDOW_EVENTS = (pygame.WINDOWFOCUSLOST, pygame.WINDOWFOCUSGAINED, pygame.WINDOWLEAVE, pygame.KEYMAPCHANGED)


class RandomInput:
    """A source of random input. `frame(seconds)` must run and draw one frame of the game."""

    def __init__(self, rng: Random, user: MonkeyUser, frame: Callable[[float], None]) -> None:
        self._rng = rng
        self._user = user
        self._frame = frame

    def random_action(self) -> None:
        """Perform one random action."""
        weights = {
            self._tap: 90,
            self._hold: 12,
            self._click: 30,
            self._drag: 20,
            self._wheel: 10,
            self._type: 10,
            self._pad_button: 12,
            self._pad_axis: 8,
            self._window: 3,
            self._drop: 3,
            self._resize: 1,
            self._unplug: 1,
            self._quit: 0.3,
        }
        (action,) = self._rng.choices(list(weights), list(weights.values()))
        action()

    def _chord(self) -> str:
        """Return a random key, with any modifiers, that usually means something on the top screen."""
        rng = self._rng
        top = self._user.screen
        kind = rng.random()
        if kind < 0.03:
            return rng.choice(list(SCANCODES))
        if isinstance(top, EditorScreen) and kind < 0.7:
            return rng.choice(list(shortcuts.ACTIONS))
        if not isinstance(top, RaceScreen):
            race_key_share = 0.1
        elif top.garage:
            race_key_share = 0.2
        else:
            race_key_share = 0.7
        if kind < race_key_share:
            return rng.choice(RACE_KEYS)
        return rng.choice(MENU_KEYS)

    def _tap(self) -> None:
        chord = self._chord()
        for _ in range(self._rng.choice((1, 1, 1, 1, 2, 4))):
            self._user.tap(chord)

    def _hold(self) -> None:
        """Hold a key for some frames. One key in five then stays down through later actions."""
        chord = self._chord()
        self._user.send(pygame.KEYDOWN, chord)
        for _ in range(self._rng.randint(1, MAX_HOLD_FRAMES)):
            self._frame(0.1)
        if self._rng.random() < 0.8:
            self._user.send(pygame.KEYUP, chord)

    def _position(self) -> Point:
        """Return a mouse position: on an editor handle, near the last position, or anywhere."""
        rng = self._rng
        app = self._user.app
        kind = rng.random()
        top = app.screens[-1] if app.screens else None
        if isinstance(top, EditorScreen) and top.controller and kind < 0.4:
            state = top.controller.state
            positions = state.geometry.handles[1]
            if len(positions):
                x, y = state.view.pixels(positions)[rng.randrange(len(positions))]
                return float(x), float(y)
        if kind > 0.8:
            x, y = self._user.mouse_position
            return x + rng.gauss(0, 15), y + rng.gauss(0, 15)
        width, height = app.display.begin().size
        return rng.uniform(-0.03, 1.03) * width, rng.uniform(-0.03, 1.03) * height

    def _button(self) -> int:
        return self._rng.choices((1, 2, 3, 6), (24, 1, 2, 1))[0]

    def _click(self) -> None:
        self._user.move(self._position())
        button = self._button()
        for down in (True, False) * self._rng.choice((1, 1, 2)):
            self._user.button(button, down)

    def _drag(self) -> None:
        """Drag the mouse, sometimes with key presses or the wheel meanwhile."""
        rng = self._rng
        user = self._user
        user.move(self._position())
        button = self._button()
        user.button(button, down=True)
        for _ in range(rng.randint(1, 4)):
            user.move(self._position())
            if rng.random() < 0.15 and not user.app.done:
                rng.choice((self._tap, self._wheel))()
            if rng.random() < 0.6:
                self._frame(0.02)
        user.button(button, down=False)

    def _wheel(self) -> None:
        notches = self._rng.choice((1, -1, 1, -1, 0, 0.3, 40, -40))
        self._user.post(pygame.MOUSEWHEEL, x=0, y=int(notches), precise_x=0.0, precise_y=float(notches))

    def _type(self) -> None:
        self._user.post(pygame.TEXTINPUT, text=self._rng.choice(TEXTS))

    def _pad_button(self) -> None:
        """Press a pad button. SDL may know more buttons than the game has names for."""
        pad = self._rng.randrange(2)
        button = self._rng.randrange(len(BUTTONS) + 1)
        for kind in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
            self._user.pad(pad, kind, button=button)

    def _pad_axis(self) -> None:
        rng = self._rng
        pad = rng.randrange(2)
        axis = rng.randrange(len(AXES))
        values = [rng.choice((-32768, 32767, rng.randint(-32768, 32767)))]
        if rng.choice((False, True, True)):
            values.append(0)
        for value in values:
            self._user.pad(pad, pygame.CONTROLLERAXISMOTION, axis=axis, value=value)
            self._frame(0.05)

    def _unplug(self) -> None:
        self._user.post(pygame.CONTROLLERDEVICEREMOVED, instance_id=self._rng.randrange(2))

    def _window(self) -> None:
        self._user.post(self._rng.choice(WINDOW_EVENTS))

    def _quit(self) -> None:
        self._user.post(pygame.QUIT)

    def _drop(self) -> None:
        self._user.post(pygame.DROPFILE, file=self._rng.choice(drop_paths()))

    def _resize(self) -> None:
        self._user.resize(self._rng.choice(SIZES))
