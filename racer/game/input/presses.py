"""Key, pad and wheel events as one kind of press, and the state of what is held."""

from dataclasses import dataclass, replace

import pygame

from racer.game.input.devices import Devices
from racer.game.input.joysticks import JOYSTICK_EVENTS
from racer.game.input.pads import Pads, moves
from racer.game.input.wheels import SteeringWheel
from racer.game.preferences.bindings import PAD_COLUMN, WHEEL_PREFIX, Bindings
from racer.game.preferences.control_names import KEYS, ControlLabels, symbol_of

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
    symbol: str = ""
    """A key's name by the layout in use, for shortcuts. `control` is its name by position."""
    wheel_menu_action: str = ""

    @property
    def on_wheel(self) -> bool:
        """Whether it was made on a wheel, or another joystick that has been set up."""
        return self.control.startswith(WHEEL_PREFIX)

    @property
    def menu_action(self) -> str:
        """Its menu action. Only a wheel's can be rebound, so nobody can be locked out."""
        if self.on_wheel:
            return self.wheel_menu_action
        return (_KEY_MENU_ACTIONS if self.pad is None else _PAD_MENU_ACTIONS).get(self.control, "")


class InputState:
    """The state of the keyboard and pads, which turns their events into presses.

    Keys are tracked by scancode, since `get_pressed` goes by layout.
    """

    def __init__(self) -> None:
        self.pads, self.labels = Pads(), ControlLabels()
        self.devices = Devices(self.pads)
        self.keys: set[str] = set()
        self.last_slot: int | None = None
        """The slot of the last press, or None if that was a key."""
        self._held: Press | None = None
        self._held_s = 0.0

    @property
    def on_pad(self) -> bool:
        """Whether the last press was on a pad or a wheel, so that hints should name its controls."""
        return self.last_slot in self.pads.slots

    def device_label(self, bindings: Bindings, action: str, slot: int | None) -> str:
        """An action's control on the pad or the wheel in a slot, or "" if it has none."""
        if slot is None or slot not in self.pads.slots:
            return ""
        if wheel := self.devices.wheels.get(slot):
            return wheel.setup.label(action)
        return self.labels.pad(bindings.table[action][PAD_COLUMN])

    def menu_label(self, action: str, key: str, button: str) -> str:
        """A menu action's control on what was last used, given its `key` and a pad's `button`."""
        if self.last_slot is None or not (wheel := self.devices.wheels.get(self.last_slot)):
            return button if self.on_pad else key
        actions = ("left", "right") if action == "sides" else (action,)
        return ", ".join(filter(None, (wheel.setup.label(f"menu_{name}") for name in actions))) or key

    def take(self, event: pygame.event.Event) -> list[Press]:
        """The presses in an event."""
        presses = []
        if event.type == pygame.KEYDOWN and event.scancode in KEYS:
            name, shift = KEYS[event.scancode], bool(getattr(event, "mod", 0) & pygame.KMOD_SHIFT)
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
            self._held, self._held_s = press if press.menu_action in DIRECTIONS else None, 0.0
        return presses

    def _move(self, slot: int, moved: list[tuple[str, float]]) -> list[Press]:
        """Keep how far a pad's controls are pressed, and return the presses that this makes."""
        pad, presses = self.pads.slots[slot], []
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
