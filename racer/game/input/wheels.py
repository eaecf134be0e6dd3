"""A wheel that is in use: joysticks that are bound by a `WheelSetup`, and take a slot as one pad does."""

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
    """One player's wheel, pedals and buttons. Each control is named for its action, after `WHEEL_PREFIX`."""

    setup: WheelSetup = field(default_factory=WheelSetup)

    def moves(self, joysticks: Joysticks) -> list[tuple[str, float]]:
        """Each control, and how far it is now pressed. One with two meanings is named for its action."""
        return [
            (WHEEL_PREFIX + action, binding.travel(joysticks.reading(binding.device, binding.control)))
            for action, binding in self.setup.controls.items()
            if not action.startswith("menu_") or not self.setup.actions_on(binding)[0]
        ]

    def menu_action(self, control: str) -> str:
        """What a control means in a menu, or ""."""
        binding = self.setup.controls.get(control.removeprefix(WHEEL_PREFIX))
        return self.setup.actions_on(binding)[1].removeprefix("menu_") if binding else ""

    def read(self, action: str, settings: Settings) -> tuple[float, bool]:
        """How far an action is pressed, and whether by an axis."""
        binding, travel = self.setup.controls.get(action), self.travel.get(WHEEL_PREFIX + action, 0.0)
        if not (binding and binding.is_axis):
            return travel, False
        amount = axis_amount(self.setup, action, travel, settings)
        # A wheel steers in proportion, so this undoes the curve that is applied for a thumb stick.
        return amount ** (1 / STICK_CURVE) if action in STEERING else amount, amount > 0


def axis_amount(setup: WheelSetup, action: str, travel: float, settings: Settings) -> float:
    """How much of an action, 0..1, an axis asks for, after its dead zone and the steering range."""
    if action not in STEERING:
        return past_dead_zone("trigger", travel, settings)[0]
    dead = setup.steering_dead_zone / 100
    return clamp((travel * 100 / setup.steering_range - dead) / (1 - dead))
