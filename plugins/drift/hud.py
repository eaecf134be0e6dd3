"""What the drift mode draws: the chain's panel, its figure beside the car, and the corners that score."""

from collections.abc import Callable
from math import ceil, cos, sin

from racer.api import Canvas, Color, Palette, Params, RaceCar, RaceView, clamp

from .chain import DriftChain

SIZE = (236, 116)
ENDING_S, PULSE_S = 2.0, 0.4
"""How long the end of a chain is shown, and a new multiplier swells."""
HEAT: list[Color] = [Palette.TEXT, Palette.LOCK, (255, 226, 84), Palette.TORQUE, (255, 110, 210)]
"""By multiplier."""
MARK_M, MARKS = 5.0, range(-5, 15)
BEHIND_M = 7.5


def _heat(multiplier: int) -> Color:
    return HEAT[min(multiplier, len(HEAT)) - 1]


def _pulse(chain: DriftChain) -> float:
    return clamp(1 - chain.linked_s / PULSE_S) if chain.multiplier > 1 else 0.0


def _ending(chain: DriftChain, race: RaceView) -> tuple[str, str, Color] | None:
    """The words, the figure and the colour of a chain that has just ended. A new chain cuts it short."""
    if race.time - chain.ended_at > (ENDING_S / 2 if chain.value else ENDING_S):
        return None
    if chain.lost_to:
        return chain.lost_to.upper(), f"-{chain.ended_value:,.0f}", Palette.BAD
    return "BANKED", f"+{chain.ended_value:,.0f}", Palette.GOOD


def draw_panel(canvas: Canvas, chain: DriftChain, race: RaceView, params: Params) -> None:
    """The chain, its multiplier, the time left to link, and the angle."""
    color = _heat(chain.multiplier)
    if ending := _ending(chain, race):
        words, figure, color = ending
        canvas.rect((6, 6, 224, 72), color, 7)
        canvas.text(
            (118, 22), f"{words}: CHAIN LOST" if chain.lost_to else words, Palette.PANEL, 14, "center"
        )
        canvas.text((118, 53), figure, Palette.PANEL, 36, "center")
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
    """The chain where the driver is looking: just behind the car."""
    ending = _ending(chain, race)
    if ending or chain.value:
        frame = car.frame
        travel = frame["heading"] + frame["slip_angle"]
        at = frame["x"] - BEHIND_M * cos(travel), frame["y"] - BEHIND_M * sin(travel)
        if ending:
            canvas.text(at, f"{ending[0]} {ending[1]}", ending[2], 26, "center")
        else:
            words = f"{chain.points:,.0f}" + f"  x{chain.multiplier}" * (chain.multiplier > 1)
            canvas.text(at, words, _heat(chain.multiplier), round(22 + 12 * _pulse(chain)), "center")


def draw_corners(canvas: Canvas, race: RaceView, car: RaceCar, worth_at: Callable[[float], float]) -> None:
    """Dots along the inside of each corner that scores, which are larger where it scores more."""
    for mark in MARKS:
        metres = MARK_M * (ceil(car.distance / MARK_M) + mark)
        if metres > 0 and (worth := worth_at(metres)):
            road = race.road_at(metres)
            side = road.left_m - 0.6 if worth > 0 else 0.6 - road.right_m
            at = road.x - side * sin(road.heading), road.y + side * cos(road.heading)
            canvas.circle(at, 0.14 + 0.2 * abs(worth), HEAT[-1])
