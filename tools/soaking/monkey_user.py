"""A keyboard, a mouse and two pads, as the events that SDL would send."""

from typing import Any, cast

from racer.api import Point
from racer.game.app import App
from racer.game.input.joysticks import OpenJoystick
from racer.game.input.pads import Pad
from tools.scripted_user import ScriptedUser

import pygame  # isort: skip. racer.game sets SDL's environment first.


class _Device:
    """A stub with all that the game calls on an open pad."""

    def rumble(self, low: float, high: float, milliseconds: int) -> None:
        assert 0 <= low <= 1 and 0 <= high <= 1, (low, high)

    def quit(self) -> None:
        pass


class MonkeyUser(ScriptedUser):
    """A simulated keyboard, mouse and pads for one run of the game."""

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.at: Point = (0, 0)
        self._buttons: set[int] = set()

    def release_all(self) -> None:
        """Release every key, and remove the pads."""
        self.send(pygame.KEYUP, *sorted(self.app.input.keys))
        self.app.input.pads.slots.clear()
        self.app.input.devices.joysticks.open.clear()

    def move(self, to: Point) -> None:
        """Move the mouse, to a position in pixels."""
        before, self.at = self.at, (round(to[0]), round(to[1]))
        buttons = tuple(int(button in self._buttons) for button in (1, 2, 3))
        rel = (self.at[0] - before[0], self.at[1] - before[1])
        self.post(pygame.MOUSEMOTION, pos=self.at, rel=rel, buttons=buttons)

    def button(self, button: int, down: bool) -> None:
        """Press or release a mouse button."""
        (self._buttons.add if down else self._buttons.discard)(button)
        self.post(pygame.MOUSEBUTTONDOWN if down else pygame.MOUSEBUTTONUP, pos=self.at, button=button)

    def pad(self, instance: int, kind: int, **fields: int) -> None:
        """Send an event from a pad, which is first plugged in if need be."""
        pads = self.app.input.pads
        if pads.slot_of(instance) is None:
            free = min({0, 1} - set(pads.slots))
            pads.slots[free] = Pad(cast(Any, _Device()), instance)
            joystick = OpenJoystick(cast(Any, None), "A pad", "A pad", free + 1, is_pad=True)
            self.app.input.devices.joysticks.open[instance] = joystick
        self.post(kind, instance_id=instance, **fields)

    def resize(self, size: tuple[int, int]) -> None:
        """Resize the window."""
        self.app.display.arrange(size, fullscreen=False)
        for event in pygame.event.get():
            self.app.handle(event)
