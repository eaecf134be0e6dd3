"""A connected steering wheel, which the game treats as a single gamepad.

It may be made of several joystick devices, such as a wheel and pedals, that one `WheelSetup` lists.
"""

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
    """One player's steering wheel, pedals and buttons, treated as a single gamepad.

    Each control is named after the action that it is bound to, such as "wheel_brake".
    """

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
        """Return (amount, is analogue) for the wheel control that is bound to `action`.

        The amount is how far the control is pressed, from 0 to 1. The second value is true only if the
        control is an axis and the amount is above 0.
        """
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
