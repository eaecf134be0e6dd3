"""Each tyre's friction circle, force, slip angle and load, drawn out beside its wheel."""

from math import cos, degrees, hypot, sin

from racer.api import WHEELS, Canvas, Frame, Overlay, Palette, Point

METRES_PER_G = 5.2
"""A circle's radius, for a grip equal to the car's whole weight."""
SPREAD = (3.6, 4.0)
"""How far ahead and to the side of the car's middle the circles are."""


class Tyres(Overlay):
    title = "Tyres"
    key = "2"
    space = "world"

    def applies(self, frame: Frame) -> bool:
        return "fl.load_n" in frame

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        car, heading, middle = frame.car, frame["heading"], (frame["x"], frame["y"])
        scale = METRES_PER_G / (9.81 * car.mass_kg)
        for wheel in WHEELS:
            end, side = 1 if wheel[0] == "f" else -1, 1 if wheel[1] == "l" else -1
            hub = offset(middle, heading, end * car.wheelbase_m / 2, side * car.track_m / 2)
            at = offset(middle, heading, end * SPREAD[0], side * SPREAD[1])
            facing = heading + frame["steer_angle"] * (end > 0)
            limit, fx, fy = (frame[f"{wheel}.{name}_n"] for name in ("limit", "force_x", "force_y"))
            slip_angle = frame[f"{wheel}.slip_angle"] if frame["ground_speed"] > 1 else 0.0
            color = Palette.BAD if hypot(fx, fy) > 0.88 * limit else Palette.GOOD
            # In a hard landing the circle stops growing, and the force keeps its share of it.
            size = min(scale, 3.4 / max(limit, 1.0))
            radius = limit * size
            canvas.line(hub, at, Palette.PANEL)
            canvas.circle(at, radius, Palette.PANEL)
            canvas.circle(at, radius, color, 2)
            canvas.line(offset(at, facing, -radius, 0), offset(at, facing, radius, 0), Palette.DIM)
            canvas.line(at, offset(at, facing + slip_angle, radius + 0.6, 0), Palette.LOCK, 2)
            tip = offset(at, facing, fx * size, fy * size)
            canvas.line(at, tip, Palette.TORQUE, 3.5)
            canvas.circle(tip, 0.26, Palette.TORQUE)
            words = f"{frame[f'{wheel}.load_n'] / 1000:.1f} kN  {abs(degrees(slip_angle)):.0f}°"
            canvas.text(
                (at[0], at[1] + (radius + 1) * (1 if at[1] > middle[1] else -1)),
                words,
                size=11,
                align="center",
            )


def offset(start: Point, heading: float, ahead: float, left: float) -> Point:
    c, s = cos(heading), sin(heading)
    return start[0] + ahead * c - left * s, start[1] + ahead * s + left * c
