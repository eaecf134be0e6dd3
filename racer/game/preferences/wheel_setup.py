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
"""A control may have one of these meanings as well as an action."""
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
    """An axis, a button or a direction of a hat, with its readings when let go and when fully pressed."""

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
        """Whether it is analogue."""
        return self.control.startswith("axis")

    @property
    def source(self) -> tuple[str, str, bool]:
        """What identifies the physical control. Combined pedals are the two directions of one axis."""
        return self.device, self.control, self.full > self.rest

    def travel(self, reading: float | None) -> float:
        """How far it is pressed, 0..1. One that has not reported yet is at rest."""
        return 0.0 if reading is None else clamp((reading - self.rest) / (self.full - self.rest))


WheelAction = Annotated[str, Lowered, AfterValidator(lambda name: one_of("action", name, list(TITLES)))]


class WheelSetup(Schema):
    """The bindings of one player's joysticks, which may be several devices."""

    steering_range: Whole = Field(100, ge=10, le=100)
    """The percentage of the calibrated turn that gives full lock."""
    steering_dead_zone: Whole = Field(0, ge=0, le=30)
    controls: dict[WheelAction, JoystickBinding] = Field({})

    @property
    def devices(self) -> list[str]:
        """The devices that it uses, the one that steers first."""
        actions = sorted(self.controls, key=lambda action: action not in STEERING)
        return list(dict.fromkeys(self.controls[action].device for action in actions))

    def label(self, action: str) -> str:
        """The display name of an action's control, or "" if it has none."""
        if not (binding := self.controls.get(action)):
            return ""
        name = binding.control.replace("hat 1 ", "hat ").capitalize()
        return _AXIS_LABELS.get(action, name) if binding.is_axis else name

    def actions_on(self, binding: JoystickBinding) -> tuple[str, str]:
        """The action and the menu meaning that a control has. Either may be ""."""
        names = [name for name, own in self.controls.items() if own.source == binding.source]
        return next((n for n in names if n in ACTIONS), ""), next((n for n in names if n in MENU_TITLES), "")

    def bound(self, action: str, binding: JoystickBinding | None) -> "WheelSetup":
        """A copy with one action bound, or cleared."""
        controls = {name: own for name, own in (self.controls | {action: binding}).items() if own}
        return self.model_copy(update={"controls": controls})
