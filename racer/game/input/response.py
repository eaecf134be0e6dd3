"""The response of the controls: dead zones and curves for sticks and triggers, and ramps for keys."""

from racer.api import approach, clamp
from racer.game.preferences.settings import Settings
from racer.vehicle.constants import DT

STEER_ON_S, STEER_OFF_S = 0.25, 0.1
PEDAL_ON_S, PEDAL_OFF_S = 0.18, 0.08
LEVER_S = 0.05
"""Shortest time in which the handbrake or clutch can go from released to fully on, in seconds.

The same limit applies to pedals and steering that are driven by an analogue control.
"""
STICK_CURVE = 1.35
"""A stick's travel is raised to this power, for finer steering near the middle."""
FULL_AT = 0.97
"""Travel at which a stick or trigger counts as fully pressed, since few reach the end of their range."""


def past_dead_zone(control: str, travel: float, settings: Settings) -> tuple[float, bool]:
    """Apply the dead zone to a stick's or trigger's `travel`, and return (amount, is active).

    The amount is 0 inside the dead zone, and rises to 1 at full travel. The second value is true if `travel`
    is outside the dead zone.
    """
    percent = settings.trigger_dead_zone if control.endswith("trigger") else settings.stick_dead_zone
    dead = percent / 100
    return clamp((travel - dead) / (FULL_AT - dead)), travel > dead


def ramp_pedal(now: float, wanted: float, analogue: bool) -> float:
    """Return a pedal's position after moving for one tick from `now` towards `wanted`."""
    if analogue:
        full_travel_s = LEVER_S
    elif wanted > now:
        full_travel_s = PEDAL_ON_S
    else:
        full_travel_s = PEDAL_OFF_S
    return approach(now, wanted, DT / full_travel_s)


def ramp_steering(now: float, left: tuple[float, bool], right: tuple[float, bool]) -> float:
    """Return the steering position one tick after `now`, moved toward the player's input.

    Positive is to the left. `left` and `right` describe the two steering controls, each as (how far it is
    pressed from 0 to 1, whether it is analogue).
    """
    left_travel, left_is_analogue = left
    right_travel, right_is_analogue = right
    wanted = float(left_travel**STICK_CURVE - right_travel**STICK_CURVE)
    if left_is_analogue or right_is_analogue:
        return approach(now, wanted, DT / LEVER_S)
    if now and now * wanted <= 0:
        return approach(now, 0.0, DT / STEER_OFF_S)
    return approach(now, wanted, DT / STEER_ON_S)
