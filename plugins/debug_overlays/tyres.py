"""An overlay that draws each tyre's friction circle, force, slip angle and load beside its wheel."""

from math import cos, degrees, hypot, sin

from racer.api import WHEELS, Canvas, Frame, Overlay, Palette, Point

METRES_PER_G = 5.2
"""The drawing scale: the radius in metres of a friction circle for grip equal to the car's weight."""
CIRCLE_AHEAD_M = 3.6
CIRCLE_SIDE_M = 4.0
MAX_RADIUS_M = 3.4
NEAR_LIMIT = 0.88
"""A tyre's friction circle turns red when the tyre uses more than this share of its grip."""


class Tyres(Overlay):
    title = "Tyres"
    key = "2"
    space = "world"

    def applies(self, frame: Frame) -> bool:
        return "fl.load_n" in frame

    def draw(self, canvas: Canvas, frame: Frame) -> None:
        car = frame.car
        heading = frame["heading"]
        middle = (frame["x"], frame["y"])
        scale = METRES_PER_G / (9.81 * car.mass_kg)
        for wheel in WHEELS:
            is_front = wheel[0] == "f"
            end = 1 if is_front else -1
            side = 1 if wheel[1] == "l" else -1
            hub = offset(middle, heading, end * car.wheelbase_m / 2, side * car.track_m / 2)
            at = offset(middle, heading, end * CIRCLE_AHEAD_M, side * CIRCLE_SIDE_M)
            facing = heading + frame["steer_angle"] if is_front else heading
            limit = frame[f"{wheel}.limit_n"]
            fx, fy = frame[f"{wheel}.force_x_n"], frame[f"{wheel}.force_y_n"]
            slip_angle = frame[f"{wheel}.slip_angle"] if frame["ground_speed"] > 1 else 0.0
            color = Palette.BAD if hypot(fx, fy) > NEAR_LIMIT * limit else Palette.GOOD
            # In a hard landing the circle stops growing, and the force is scaled down to match.
            size = min(scale, MAX_RADIUS_M / max(limit, 1.0))
            radius = limit * size
            canvas.line(hub, at, Palette.PANEL)
            canvas.circle(at, radius, Palette.PANEL)
            canvas.circle(at, radius, color, 2)
            canvas.line(offset(at, facing, -radius, 0), offset(at, facing, radius, 0), Palette.DIM)
            canvas.line(at, offset(at, facing + slip_angle, radius + 0.6, 0), Palette.LOCK, 2)
            tip = offset(at, facing, fx * size, fy * size)
            canvas.line(at, tip, Palette.TORQUE, 3.5)
            canvas.circle(tip, 0.26, Palette.TORQUE)
            label = f"{frame[f'{wheel}.load_n'] / 1000:.1f} kN  {abs(degrees(slip_angle)):.0f}°"
            outward = 1 if at[1] > middle[1] else -1
            canvas.text((at[0], at[1] + (radius + 1) * outward), label, size=11, align="center")


def offset(start: Point, heading: float, ahead: float, left: float) -> Point:
    """Return the point that is `ahead` and `left` of `start`, when facing along `heading`."""
    c, s = cos(heading), sin(heading)
    return start[0] + ahead * c - left * s, start[1] + ahead * s + left * c
