"""A live picture of a steering wheel and its pedals."""

from math import cos, radians, sin

from pygame import FRect

from racer.api import Palette, Point
from racer.game.app import App
from racer.game.gfx.panel import Panel
from racer.game.input.wheels import axis_amount
from racer.game.preferences.wheel_setup import PEDALS, STEERING, TITLES, WheelSetup

LOCK_DEGREES = 90
"""Rotation of the drawn steering wheel at full lock, in degrees."""
_COLORS = (Palette.LOCK, Palette.BAD, Palette.GOOD, Palette.TORQUE)
_RADIUS = 92
_RIM = 18
_BAR_HEIGHT = 184
_GREY = (112, 123, 141)


def paint_gauges(panel: Panel, box: FRect, app: App, setup: WheelSetup) -> None:
    """Draw the live steering and pedal inputs that `setup` produces. `box` must be 250 units high."""
    amounts = dict.fromkeys(TITLES, 0.0)
    for action, binding in setup.controls.items():
        travel = binding.travel(app.input.devices.joysticks.reading(binding.device, binding.control))
        amounts[action] = axis_amount(setup, action, travel, app.settings)
    steer = amounts["right"] - amounts["left"]
    middle = (box.x + _RADIUS + 36, box.y + _RADIUS + 14)
    _paint_wheel(panel, middle, steer * LOCK_DEGREES)
    if "left" not in setup.controls:
        caption = "Steering"
    elif abs(steer) < 0.005:
        caption = "Straight"
    else:
        side = "right" if steer > 0 else "left"
        caption = f"{abs(steer):.0%} {side}"
    y = box.y + _BAR_HEIGHT + 38
    panel.text((middle[0], y), caption, size=15, align="center")
    left = middle[0] + _RADIUS + 30
    pitch = (box.right - 14 - left) / len(PEDALS)
    for index, (action, color) in enumerate(zip(PEDALS, _COLORS, strict=True)):
        x = left + (index + 0.5) * pitch
        height = _BAR_HEIGHT * amounts[action]
        panel.rect((x - 17, box.y + 14, 34, _BAR_HEIGHT), Palette.TRACK, 6)
        if height >= 1:
            panel.rect((x - 17, box.y + 14 + _BAR_HEIGHT - height, 34, height), color, 6)
        ink = Palette.TEXT if action in setup.controls else Palette.DIM
        panel.text((x, y), action.replace("accelerate", "throttle").capitalize(), ink, 13, "center")
    analogue = (*STEERING, *PEDALS)
    held = [TITLES[action] for action, amount in amounts.items() if amount > 0.5 and action not in analogue]
    held_text = panel.fit("; ".join(held), 15, box.width - 30)
    panel.text((box.centerx, y + 24), held_text, Palette.LOCK, 15, "center")


def _paint_wheel(panel: Panel, middle: Point, degrees: float) -> None:
    def at(clockwise: float, radius: float) -> Point:
        angle = radians(degrees + clockwise)
        return middle[0] + radius * sin(angle), middle[1] - radius * cos(angle)

    for spoke in (90, 180, 270):
        inner, outer = 30, _RADIUS - _RIM / 2
        corners = [at(spoke - 35, inner), at(spoke - 6, outer), at(spoke + 6, outer), at(spoke + 35, inner)]
        panel.polygon(corners, Palette.TRACK)
    panel.circle(middle, _RADIUS, _GREY, _RIM)
    panel.circle(middle, 32, Palette.TRACK)
    panel.circle(middle, 17, Palette.PANEL)
    mark = [at(-5, _RADIUS), at(5, _RADIUS), at(5, _RADIUS - _RIM), at(-5, _RADIUS - _RIM)]
    panel.polygon(mark, Palette.TORQUE)
