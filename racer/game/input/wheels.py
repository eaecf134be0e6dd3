"""A connected steering wheel: the joysticks in one `WheelSetup`, which share a slot like a single pad."""

from dataclasses import dataclass, field

from racer.api import clamp
from racer.game.input.joysticks import Joysticks
from racer.game.input.pads import Pad
from racer.game.input.response import STICK_CURVE, past_dead_zone
from racer.game.preferences.bindings import WHEEL_PREFIX
from racer.game.preferences.settings import Settings
from racer.game.preferences.wheel_setup import STEERING, WheelSetup


@dataclass
class SteeringWheel(Pad):
    """One player's wheel, pedals and buttons. A control's name is `WHEEL_PREFIX` plus its action."""

    setup: WheelSetup = field(default_factory=WheelSetup)

    def moves(self, joysticks: Joysticks) -> list[tuple[str, float]]:
        """Return (control name, travel from 0 to 1) for every bound control.

        A control that has both a game action and a menu action is listed once, under the game action.
        """
        return [
            (WHEEL_PREFIX + action, binding.travel(joysticks.reading(binding.device, binding.control)))
            for action, binding in self.setup.controls.items()
            if not action.startswith("menu_") or not self.setup.actions_on(binding)[0]
        ]

    def menu_action(self, control: str) -> str:
        """Return the menu action of a wheel control, such as "enter", or "" if it has none."""
        binding = self.setup.controls.get(control.removeprefix(WHEEL_PREFIX))
        if not binding:
            return ""
        _, menu_action = self.setup.actions_on(binding)
        return menu_action.removeprefix("menu_")

    def read(self, action: str, settings: Settings) -> tuple[float, bool]:
        """Return how far an action's control is pressed, from 0 to 1, and whether an axis is pressing it."""
        binding = self.setup.controls.get(action)
        travel = self.travel.get(WHEEL_PREFIX + action, 0.0)
        if not (binding and binding.is_axis):
            return travel, False
        amount = axis_amount(self.setup, action, travel, settings)
        if action in STEERING:
            # A wheel steers linearly, so undo the response curve that is later applied for thumb sticks.
            return amount ** (1 / STICK_CURVE), amount > 0
        return amount, amount > 0


def axis_amount(setup: WheelSetup, action: str, travel: float, settings: Settings) -> float:
    """Return an axis's input from 0 to 1, after applying the dead zone and the steering range to `travel`."""
    if action not in STEERING:
        return past_dead_zone("trigger", travel, settings)[0]
    dead = setup.steering_dead_zone / 100
    return clamp((travel * 100 / setup.steering_range - dead) / (1 - dead))
