"""The drift mode's drawing: a HUD panel, the points shown behind the car, and corner markers."""

from collections.abc import Callable
from math import ceil, cos, sin

from racer.api import Canvas, Color, Palette, Params, RaceCar, RaceView, clamp

from .chain import DriftChain

SIZE = (236, 116)
ENDING_S = 2.0
"""Seconds for which the points won or lost are shown after a drift chain ends."""
PULSE_S = 0.4
"""Seconds for which the score multiplier is drawn larger after it rises."""
MULTIPLIER_COLORS: list[Color] = [Palette.TEXT, Palette.LOCK, (255, 226, 84), Palette.TORQUE, (255, 110, 210)]
MARK_SPACING_M = 5.0
MARKS = range(-5, 15)
"""Where along the road the dots that mark scoring corners may be drawn.

Each number counts steps of `MARK_SPACING_M` ahead of the car. Negative numbers are behind the car.
"""
BEHIND_M = 7.5
"""Distance behind the car at which the chain's points are drawn, in metres."""


def _multiplier_color(multiplier: int) -> Color:
    return MULTIPLIER_COLORS[min(multiplier, len(MULTIPLIER_COLORS)) - 1]


def _pulse(chain: DriftChain) -> float:
    return clamp(1 - chain.linked_s / PULSE_S) if chain.multiplier > 1 else 0.0


def _ending(chain: DriftChain, race: RaceView) -> tuple[str, str, Color] | None:
    """Return the label, points and colour of a chain that has just ended, or else None.

    The result is shown for half as long once a new chain has started.
    """
    if race.time - chain.ended_at > (ENDING_S / 2 if chain.value else ENDING_S):
        return None
    if chain.lost_to:
        return chain.lost_to.upper(), f"-{chain.ended_value:,.0f}", Palette.BAD
    return "BANKED", f"+{chain.ended_value:,.0f}", Palette.GOOD


def draw_panel(canvas: Canvas, chain: DriftChain, race: RaceView, params: Params) -> None:
    """Draw the drift mode's HUD panel.

    It shows the chain's points and multiplier, the time left for the next drift to extend the chain, and the
    car's slip angle.
    """
    color = _multiplier_color(chain.multiplier)
    if ending := _ending(chain, race):
        label, amount, color = ending
        canvas.rect((6, 6, 224, 72), color, 7)
        heading = f"{label}: CHAIN LOST" if chain.lost_to else label
        canvas.text((118, 22), heading, Palette.PANEL, 14, "center")
        canvas.text((118, 53), amount, Palette.PANEL, 36, "center")
    elif chain.value:
        canvas.text((14, 15), "CHAIN", Palette.DIM, 11)
        canvas.text((14, 42), f"{chain.points:,.0f}", color, 36)
        canvas.circle((196, 33), 24 + 6 * _pulse(chain), color)
        canvas.text((196, 33), f"x{chain.multiplier}", Palette.PANEL, round(24 + 8 * _pulse(chain)), "center")
        canvas.bar((14, 68, 208, 7), 1 - chain.idle_s / params.link_s, color)
    elif race.facts.length_m:
        canvas.text((14, 24), "Slide through the corners", size=15)
        canvas.text((14, 46), "Link them to multiply the chain.", Palette.DIM, 12)
        canvas.text((14, 63), "Touch a wall, and it is lost.", Palette.DIM, 12)
    else:
        canvas.text((14, 40), "This level has no corners", size=15)
    canvas.text((14, 97), f"{chain.angle:.0f}°", Palette.TEXT if chain.share else Palette.DIM, 18)
    if chain.share and chain.hint:
        canvas.text((222, 97), chain.hint, Palette.BAD, 13, "right")
    else:
        canvas.bar((60, 93, 162, 8), chain.share, Palette.GOOD if chain.share == 1 else Palette.LOCK)


def draw_at_car(canvas: Canvas, chain: DriftChain, race: RaceView, car: RaceCar) -> None:
    """Draw the chain's points just behind the car, where the player is looking."""
    ending = _ending(chain, race)
    if ending or chain.value:
        frame = car.frame
        travel = frame["heading"] + frame["slip_angle"]
        at = frame["x"] - BEHIND_M * cos(travel), frame["y"] - BEHIND_M * sin(travel)
        if ending:
            label, amount, color = ending
            canvas.text(at, f"{label} {amount}", color, 26, "center")
        else:
            label = f"{chain.points:,.0f}"
            if chain.multiplier > 1:
                label += f"  x{chain.multiplier}"
            canvas.text(
                at, label, _multiplier_color(chain.multiplier), round(22 + 12 * _pulse(chain)), "center"
            )


def draw_corners(canvas: Canvas, race: RaceView, car: RaceCar, worth_at: Callable[[float], float]) -> None:
    """Draw dots along the inside edge of each nearby corner in which drifting scores.

    Larger dots mean more points. `worth_at` takes a distance along the road in metres, and returns the share
    of full points there: positive in a left turn and negative in a right turn.
    """
    for mark in MARKS:
        metres = MARK_SPACING_M * (ceil(car.distance / MARK_SPACING_M) + mark)
        if metres > 0 and (worth := worth_at(metres)):
            road = race.road_at(metres)
            side = road.left_m - 0.6 if worth > 0 else 0.6 - road.right_m
            at = road.x - side * sin(road.heading), road.y + side * cos(road.heading)
            canvas.circle(at, 0.14 + 0.2 * abs(worth), MULTIPLIER_COLORS[-1])
