"""The schema of a `[[wheels]]` table in settings.toml: one player's wheel, pedals and buttons."""

import re
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from racer.api import clamp
from racer.files.errors import quote
from racer.files.schema import Lowered, Schema, Text, Whole
from racer.game.preferences.bindings import ACTIONS
from racer.track.surfaces import one_of

STEERING = ("left", "right")
PEDALS = ("clutch", "brake", "accelerate", "handbrake")
MENU_TITLES = {
    "menu_enter": "Menus: choose",
    "menu_back": "Menus: go back",
    "menu_up": "Menus: up",
    "menu_down": "Menus: down",
    "menu_left": "Menus: left",
    "menu_right": "Menus: right",
    "menu_before": "Menus: previous tab",
    "menu_after": "Menus: next tab",
    "menu_delete": "Menus: clear",
}
"""The display title of each menu action that can be bound to a steering wheel's control.

One control may be bound to both a menu action and a game action.
"""
TITLES = {name: action.title for name, action in ACTIONS.items()} | MENU_TITLES
MIN_SPAN = 0.02
_AXIS_LABELS = {
    "left": "Wheel left",
    "right": "Wheel right",
    "accelerate": "Accelerator",
    "brake": "Brake pedal",
    "clutch": "Clutch pedal",
    "handbrake": "Lever",
}
_CONTROL = re.compile(r"(axis|button|hat) ?0*([1-9]\d{0,2})(?: (up|down|left|right))?")


def _control_name(text: str) -> str:
    found = _CONTROL.fullmatch(" ".join(text.lower().replace("_", " ").split()))
    if not found or (found[1] == "hat") != bool(found[3]):
        raise ValueError(f"expected 'axis 1', 'button 1' or 'hat 1 up', counting from 1, not {quote(text)}")
    return " ".join(filter(None, found.groups()))


class JoystickBinding(Schema):
    """One joystick axis, button or hat direction, with its readings when released and fully pressed."""

    device: Text
    control: Annotated[str, AfterValidator(_control_name)]
    rest: float = Field(0.0, ge=-1, le=1)
    full: float = Field(1.0, ge=-1, le=1)

    @model_validator(mode="after")
    def _has_travel(self) -> Self:
        if abs(self.full - self.rest) < MIN_SPAN:
            raise ValueError(f"'rest' and 'full' must differ by at least {MIN_SPAN}")
        return self

    @property
    def is_axis(self) -> bool:
        """Whether the control is an analogue axis, not a button or hat."""
        return self.control.startswith("axis")

    @property
    def source(self) -> tuple[str, str, bool]:
        """The (device, control, direction) that identifies the physical control.

        The direction is true if pressing raises the reading. It is needed because two pedals can share one
        axis, with each using half of it.
        """
        return self.device, self.control, self.full > self.rest

    def travel(self, reading: float | None) -> float:
        """Return how far the control is pressed, from 0 to 1. A `reading` of None counts as released."""
        return 0.0 if reading is None else clamp((reading - self.rest) / (self.full - self.rest))


WheelAction = Annotated[str, Lowered, AfterValidator(lambda name: one_of("action", name, list(TITLES)))]


class WheelSetup(Schema):
    """One player's wheel bindings, which may span several joystick devices."""

    steering_range: Whole = Field(100, ge=10, le=100)
    """How far the wheel must turn for full steering lock, as a percentage of its calibrated turn."""
    steering_dead_zone: Whole = Field(0, ge=0, le=30)
    controls: dict[WheelAction, JoystickBinding] = Field({})

    @property
    def devices(self) -> list[str]:
        """The names of the devices that this setup uses, with the steering device first."""
        actions = sorted(self.controls, key=lambda action: action not in STEERING)
        return list(dict.fromkeys(self.controls[action].device for action in actions))

    def label(self, action: str) -> str:
        """Return the display name of the control bound to `action`, or "" if there is none."""
        binding = self.controls.get(action)
        if not binding:
            return ""
        name = binding.control.replace("hat 1 ", "hat ").capitalize()
        return _AXIS_LABELS.get(action, name) if binding.is_axis else name

    def actions_on(self, binding: JoystickBinding) -> tuple[str, str]:
        """Return the (game action, menu action) bound to the same control as `binding`. Either may be ""."""
        names = [name for name, other in self.controls.items() if other.source == binding.source]
        game_action = next((name for name in names if name in ACTIONS), "")
        menu_action = next((name for name in names if name in MENU_TITLES), "")
        return game_action, menu_action

    def bound(self, action: str, binding: JoystickBinding | None) -> "WheelSetup":
        """Return a copy of the setup with `action` bound to `binding`, or unbound if `binding` is None."""
        controls = dict(self.controls)
        if binding:
            controls[action] = binding
        else:
            controls.pop(action, None)
        return self.model_copy(update={"controls": controls})
