"""The response of the controls: dead zones and curves for sticks and triggers, and ramps for keys."""

from racer.api import approach, clamp
from racer.game.preferences.settings import Settings
from racer.vehicle.constants import DT

STEER_ON_S, STEER_OFF_S = 0.25, 0.1
PEDAL_ON_S, PEDAL_OFF_S = 0.18, 0.08
LEVER_S = 0.05
"""Also the quickest that a stick or a trigger is followed."""
STICK_CURVE = 1.35
"""A stick's travel is raised to this power, for finer steering near the middle."""
FULL_AT = 0.97
"""Few sticks reach the very end of their range."""


def past_dead_zone(control: str, travel: float, settings: Settings) -> tuple[float, bool]:
    """A stick's or a trigger's travel from 0 to 1 beyond its dead zone, and whether it is beyond it."""
    dead = (settings.trigger_dead_zone if control.endswith("trigger") else settings.stick_dead_zone) / 100
    return clamp((travel - dead) / (FULL_AT - dead)), travel > dead


def ramp_pedal(now: float, wanted: float, analogue: bool) -> float:
    """A pedal's position one tick later."""
    return approach(now, wanted, DT / (LEVER_S if analogue else PEDAL_ON_S if wanted > now else PEDAL_OFF_S))


def ramp_steering(now: float, left: tuple[float, bool], right: tuple[float, bool]) -> float:
    """The steering one tick later. Each side is how far it is pressed, and whether by a stick."""
    wanted = float(left[0] ** STICK_CURVE - right[0] ** STICK_CURVE)
    if left[1] or right[1]:
        return approach(now, wanted, DT / LEVER_S)
    if now and now * wanted <= 0:
        return approach(now, 0.0, DT / STEER_OFF_S)
    return approach(now, wanted, DT / STEER_ON_S)
