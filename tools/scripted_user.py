"""Sends the game the key events that a player would. The tests, the screenshots and the soak all use this."""

from typing import Any

from racer.game.app import App, Screen
from racer.game.preferences.control_names import KEYS
from racer.game.ui.menu import Menu, MenuItem

import pygame  # isort: skip. racer.game sets SDL's environment first.

SCANCODES = {name: code for code, name in KEYS.items()}
"""The SDL scancode of each key, by the key's name in the settings file."""
_MODIFIERS = {"ctrl": pygame.KMOD_LCTRL, "shift": pygame.KMOD_LSHIFT}


class ScriptedUser:
    """Presses keys and chooses menu items in a running game.

    A key has its name from the settings file, in either case, with any modifiers: `UP`, `f1`, `ctrl+s`.
    """

    def __init__(self, app: App) -> None:
        self.app = app

    @property
    def screen(self) -> Screen:
        """The top screen, which receives the input."""
        return self.app.screens[-1]

    def post(self, kind: int, **fields: Any) -> None:
        """Send the game one pygame event of type `kind`."""
        self.app.handle(pygame.event.Event(kind, fields))

    def send(self, kind: int, *keys: str, mod: int = 0) -> None:
        """Send a `KEYDOWN` or `KEYUP` event for each key. `mod` is extra `pygame.KMOD_*` flags."""
        for key in keys:
            *modifiers, name = key.lower().split("+")
            flags = mod
            for modifier in modifiers:
                flags |= _MODIFIERS[modifier]
            self.post(kind, scancode=SCANCODES[name], mod=flags)

    def tap(self, *keys: str, mod: int = 0) -> None:
        """Press and release each key in turn. `mod` is extra `pygame.KMOD_*` flags for the presses."""
        for key in keys:
            self.send(pygame.KEYDOWN, key, mod=mod)
            self.send(pygame.KEYUP, key)

    def wait(self, seconds: float, step: float = 0.1) -> None:
        """Advance the game by `seconds`, in frames of `step` seconds, without drawing."""
        for _ in range(round(seconds / step)):
            self.app.update(step)

    def go_to(self, label: str) -> MenuItem:
        """Move down the open menu to the item whose label starts with `label`, and return that item.

        Raises `LookupError` if the top screen has no such item, or if the menu ignores the keys.
        """
        menu: Menu | None = getattr(self.screen, "menu", None)
        screen_name = type(self.screen).__name__
        if menu is None:
            raise LookupError(f"cannot go to '{label}': {screen_name} has no open menu")
        for _ in menu.items:
            if menu.item.label.startswith(label):
                return menu.item
            self.tap("down")
        raise LookupError(f"cannot go to '{label}' on {screen_name}: {[item.label for item in menu.items]}")

    def choose(self, *labels: str) -> None:
        """For each label in turn, go to that item of the open menu and press Enter."""
        for label in labels:
            self.go_to(label)
            self.tap("return")
