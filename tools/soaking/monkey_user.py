"""A scripted user who also has a mouse and two pads, simulated by the events that SDL would send."""

from typing import Any, cast

from racer.api import Point
from racer.game.app import App
from racer.game.input.joysticks import OpenJoystick
from racer.game.input.pads import Pad
from tools.scripted_user import ScriptedUser

import pygame  # isort: skip. racer.game sets SDL's environment first.


class _PadStub:
    """A stand-in for an open SDL pad, with the methods that the game calls."""

    def rumble(self, low: float, high: float, milliseconds: int) -> None:
        assert 0 <= low <= 1 and 0 <= high <= 1, (low, high)

    def quit(self) -> None:
        pass


class MonkeyUser(ScriptedUser):
    """A `ScriptedUser` who can also move the mouse, use two pads and resize the window."""

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.mouse_position: Point = (0, 0)
        self._buttons: set[int] = set()

    def release_all(self) -> None:
        """Release every key, and remove the pads."""
        self.send(pygame.KEYUP, *sorted(self.app.input.keys))
        self.app.input.pads.slots.clear()
        self.app.input.devices.joysticks.open.clear()

    def move(self, to: Point) -> None:
        """Move the mouse, to a position in pixels."""
        before = self.mouse_position
        self.mouse_position = (round(to[0]), round(to[1]))
        buttons = tuple(int(button in self._buttons) for button in (1, 2, 3))
        rel = (self.mouse_position[0] - before[0], self.mouse_position[1] - before[1])
        self.post(pygame.MOUSEMOTION, pos=self.mouse_position, rel=rel, buttons=buttons)

    def button(self, button: int, down: bool) -> None:
        """Press or release a mouse button."""
        if down:
            self._buttons.add(button)
            self.post(pygame.MOUSEBUTTONDOWN, pos=self.mouse_position, button=button)
        else:
            self._buttons.discard(button)
            self.post(pygame.MOUSEBUTTONUP, pos=self.mouse_position, button=button)

    def pad(self, instance: int, kind: int, **fields: int) -> None:
        """Send an event of type `kind` from the pad with SDL's id `instance`, plugging it in if necessary."""
        pads = self.app.input.pads
        if pads.slot_of(instance) is None:
            free = min({0, 1} - set(pads.slots))
            pads.slots[free] = Pad(cast(Any, _PadStub()), instance)
            joystick = OpenJoystick(cast(Any, None), "A pad", "A pad", free + 1, is_pad=True)
            self.app.input.devices.joysticks.open[instance] = joystick
        self.post(kind, instance_id=instance, **fields)

    def resize(self, size: tuple[int, int]) -> None:
        """Resize the window to `size` pixels, and send the game the resulting events."""
        self.app.display.arrange(size, fullscreen=False)
        for event in pygame.event.get():
            self.app.handle(event)
