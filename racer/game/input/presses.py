"""Key and pad events as one kind of press, and the state of what is held."""

from dataclasses import dataclass, replace

import pygame

from racer.game.input.control_names import KEYS, ControlLabels
from racer.game.input.pads import Pads, moves

PRESSED, RELEASED = 0.6, 0.4
"""An axis counts as a press past the first, and must come back past the second before another."""
REPEAT_AFTER_S, REPEAT_EVERY_S = 0.35, 0.07
DIRECTIONS = ("up", "down", "left", "right")
_KEY_MENU_ACTIONS = {
    **dict(zip((*DIRECTIONS, *"wsad"), 2 * DIRECTIONS, strict=True)),
    **dict.fromkeys(("return", "kp_enter", "space"), "enter"),
    "escape": "back",
    "pageup": "before",
    "pagedown": "after",
    "insert": "insert",
    "delete": "delete",
}
_PAD_MENU_ACTIONS = {
    **{f"{control}_{direction}": direction for control in ("dpad", "left_stick") for direction in DIRECTIONS},
    "a": "enter",
    "start": "enter",
    "b": "back",
    "x": "delete",
    "y": "insert",
    "left_shoulder": "before",
    "right_shoulder": "after",
}
_PAD_EVENTS = (pygame.CONTROLLERAXISMOTION, pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP)


@dataclass(frozen=True)
class Press:
    """One press of a key or a pad's control."""

    control: str
    pad: int | None = None
    """The pad's slot, or None for a key."""
    shift: bool = False
    repeat: bool = False
    """It is a direction that is being held."""

    @property
    def menu_action(self) -> str:
        """Its menu action. This cannot be rebound, so nobody can be locked out."""
        return (_KEY_MENU_ACTIONS if self.pad is None else _PAD_MENU_ACTIONS).get(self.control, "")


class InputState:
    """The state of the keyboard and pads, which turns their events into presses.

    Keys are tracked by scancode, since `get_pressed` goes by layout.
    """

    def __init__(self) -> None:
        self.pads, self.labels = Pads(), ControlLabels()
        self.keys: set[str] = set()
        self.on_pad = False
        """The last press was on a pad, so hints should name its controls."""
        self._held: Press | None = None
        self._held_s = 0.0

    def take(self, event: pygame.event.Event) -> list[Press]:
        """The presses in an event."""
        presses = []
        if event.type == pygame.KEYDOWN and event.scancode in KEYS:
            self.keys.add(KEYS[event.scancode])
            presses.append(
                Press(KEYS[event.scancode], None, bool(getattr(event, "mod", 0) & pygame.KMOD_SHIFT))
            )
        elif event.type == pygame.KEYUP:
            self.keys.discard(KEYS.get(event.scancode, ""))
        elif event.type == pygame.WINDOWFOCUSLOST:
            self.keys.clear()
        elif event.type == pygame.KEYMAPCHANGED:
            self.labels.refresh()
        elif event.type in _PAD_EVENTS and (slot := self.pads.slot_of(event.instance_id)) is not None:
            pad = self.pads.slots[slot]
            for control, travel in moves(event):
                pad.travel[control] = travel
                if travel < RELEASED:
                    pad.pressed.discard(control)
                elif travel > PRESSED and control not in pad.pressed:
                    pad.pressed.add(control)
                    presses.append(Press(control, slot))
        for press in presses:
            self.on_pad = press.pad is not None
            self._held, self._held_s = press if press.menu_action in DIRECTIONS else None, 0.0
        return presses

    def is_down(self, press: Press) -> bool:
        """Whether its control is still pressed."""
        if press.pad is None:
            return press.control in self.keys
        return press.pad in self.pads.slots and press.control in self.pads.slots[press.pad].pressed

    def repeats(self, seconds: float) -> list[Press]:
        """The auto-repeat presses of a held direction, after `seconds` more."""
        if self._held is None or not self.is_down(self._held):
            self._held = None
            return []
        self._held_s += seconds
        if self._held_s < REPEAT_AFTER_S:
            return []
        self._held_s = REPEAT_AFTER_S - REPEAT_EVERY_S
        return [replace(self._held, repeat=True)]

    def stop_repeating(self) -> None:
        """Cancel auto-repeat, so that a control held from before does not move a new menu."""
        self._held = None
