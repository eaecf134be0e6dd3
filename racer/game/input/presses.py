"""Converts key, pad and wheel events into `Press` objects, and tracks which controls are held down."""

from dataclasses import dataclass, replace

import pygame

from racer.game.input.devices import Devices
from racer.game.input.joysticks import JOYSTICK_EVENTS
from racer.game.input.pads import Pads, moves
from racer.game.input.wheels import SteeringWheel
from racer.game.preferences.bindings import PAD_COLUMN, WHEEL_PREFIX, Bindings
from racer.game.preferences.control_names import KEYS, ControlLabels, symbol_of

PRESSED = 0.6
"""Travel, from 0 to 1, above which an axis counts as pressed."""
RELEASED = 0.4
"""Travel, from 0 to 1, below which a pressed axis counts as released and can be pressed again."""
REPEAT_AFTER_S = 0.35
REPEAT_EVERY_S = 0.07
DIRECTIONS = ("up", "down", "left", "right")
_ENTER_KEYS = ("return", "kp_enter")
_ALT_KEYS = {"lalt": pygame.KMOD_LALT, "ralt": pygame.KMOD_RALT}
_KEY_MENU_ACTIONS = {
    **{direction: direction for direction in DIRECTIONS},
    "w": "up",
    "s": "down",
    "a": "left",
    "d": "right",
    **dict.fromkeys((*_ENTER_KEYS, "space"), "enter"),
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
    """One press of a key, or of a control on a gamepad or wheel."""

    control: str
    pad: int | None = None
    """The pad's slot, or None for a key."""
    shift: bool = False
    repeat: bool = False
    """Whether this press is an auto-repeat of a direction that is being held down."""
    symbol: str = ""
    """The key's name in the current keyboard layout, which is used for shortcuts such as Ctrl+Z.

    In contrast, `control` names the key by its physical position.
    """
    wheel_menu_action: str = ""

    @property
    def on_wheel(self) -> bool:
        """Whether the press came from a wheel, or from another joystick that is set up as one."""
        return self.control.startswith(WHEEL_PREFIX)

    @property
    def menu_action(self) -> str:
        """What this press does in a menu, such as "enter" or "back", or "" if it does nothing.

        Menu controls are fixed on the keyboard and gamepad, so that a player can never be locked out of the
        menus. Only a steering wheel's can be rebound.
        """
        if self.on_wheel:
            return self.wheel_menu_action
        actions = _KEY_MENU_ACTIONS if self.pad is None else _PAD_MENU_ACTIONS
        return actions.get(self.control, "")


class InputState:
    """Tracks the state of the keyboard, pads and wheels, and turns their events into presses.

    Keys are tracked by scancode, because `pygame.key.get_pressed` depends on the keyboard layout.
    """

    def __init__(self) -> None:
        self.pads = Pads()
        self.labels = ControlLabels()
        self.devices = Devices(self.pads)
        self.keys: set[str] = set()
        self.last_slot: int | None = None
        """The slot of the pad or wheel that made the last press, or None if a key did."""
        self._held: Press | None = None
        self._held_s = 0.0

    @property
    def on_pad(self) -> bool:
        """Whether the last press was on a pad or a wheel, so that hints should name its controls."""
        return self.last_slot in self.pads.slots

    def device_label(self, bindings: Bindings, action: str, slot: int | None) -> str:
        """Return the display name of an action's control on the pad or wheel in `slot`, or "" if none."""
        if slot is None or slot not in self.pads.slots:
            return ""
        if wheel := self.devices.wheels.get(slot):
            return wheel.setup.label(action)
        return self.labels.pad(bindings.table[action][PAD_COLUMN])

    def menu_label(self, action: str, key: str, button: str) -> str:
        """Return the display name of a menu action's control on the device that was used last.

        `key` and `button` are the names to use for the keyboard and for a gamepad.
        """
        wheel = None if self.last_slot is None else self.devices.wheels.get(self.last_slot)
        if not wheel:
            return button if self.on_pad else key
        actions = ("left", "right") if action == "sides" else (action,)
        labels = [wheel.setup.label(f"menu_{name}") for name in actions]
        return ", ".join(label for label in labels if label) or key

    def take(self, event: pygame.event.Event) -> list[Press]:
        """Update the input state from a pygame event, and return the presses that the event caused."""
        presses = []
        if event.type == pygame.KEYDOWN and event.scancode in KEYS:
            name = KEYS[event.scancode]
            shift = bool(getattr(event, "mod", 0) & pygame.KMOD_SHIFT)
            self.keys.add(name)
            presses.append(Press(name, None, shift, symbol=symbol_of(name, getattr(event, "key", 0))))
        elif event.type == pygame.KEYUP:
            self.keys.discard(KEYS.get(event.scancode, ""))
        elif event.type == pygame.WINDOWFOCUSLOST:
            self.keys.clear()
        elif event.type == pygame.KEYMAPCHANGED:
            self.labels.refresh()
        elif event.type in _PAD_EVENTS and (slot := self.pads.slot_of(event.instance_id)) is not None:
            presses = self._move(slot, moves(event))
        elif event.type in JOYSTICK_EVENTS:
            self.devices.joysticks.record(event)
            for slot, wheel in self.devices.wheels.items():
                presses += self._move(slot, wheel.moves(self.devices.joysticks))
        for press in presses:
            self.last_slot = press.pad
            self._held = press if press.menu_action in DIRECTIONS else None
            self._held_s = 0.0
        return presses

    def _move(self, slot: int, moved: list[tuple[str, float]]) -> list[Press]:
        """Record how far a pad's controls are pressed, and return a `Press` for each newly pressed one.

        `moved` holds (control name, travel from 0 to 1) pairs for the pad or wheel in `slot`.
        """
        pad = self.pads.slots[slot]
        presses = []
        for control, travel in moved:
            pad.travel[control] = travel
            if travel < RELEASED:
                pad.pressed.discard(control)
            elif travel > PRESSED and control not in pad.pressed:
                pad.pressed.add(control)
                in_menus = pad.menu_action(control) if isinstance(pad, SteeringWheel) else ""
                presses.append(Press(control, slot, wheel_menu_action=in_menus))
        return presses

    def is_down(self, press: Press) -> bool:
        """Return whether the key or control that made `press` is still held down."""
        if press.pad is None:
            return press.control in self.keys
        return press.pad in self.pads.slots and press.control in self.pads.slots[press.pad].pressed

    def repeats(self, seconds: float) -> list[Press]:
        """Advance the auto-repeat timer by `seconds`, and return a press if a held direction repeats."""
        if self._held is None or not self.is_down(self._held):
            self._held = None
            return []
        self._held_s += seconds
        if self._held_s < REPEAT_AFTER_S:
            return []
        self._held_s = REPEAT_AFTER_S - REPEAT_EVERY_S
        return [replace(self._held, repeat=True)]

    def stop_repeating(self) -> None:
        """Cancel auto-repeat, so that a direction still held down does not move a new menu's focus."""
        self._held = None


def is_full_screen_shortcut(event: pygame.event.Event, bindings: Bindings) -> bool:
    """Return whether `event` is a press of Alt+Enter, with an Alt key that is not bound to an action."""
    if event.type != pygame.KEYDOWN or KEYS.get(event.scancode) not in _ENTER_KEYS:
        return False
    held = [key for key, flag in _ALT_KEYS.items() if getattr(event, "mod", 0) & flag]
    return any(not bindings.find(key, on_pad=False)[0] for key in held)


def is_right_click(event: pygame.event.Event) -> bool:
    """Return whether `event` is a press of the right mouse button, which usually means going back."""
    return bool(event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_RIGHT)
