"""Arrows on the car itself: the torque at each wheel, and the drivetrain's yaw moment."""

from itertools import pairwise
from math import copysign, cos, sin, sqrt

from racer.api import WHEELS, Canvas, CarFacts, Color, Palette, Point, clamp
from racer.game.hud.drivetrain.readings import DrivetrainReading, YawEffect
from racer.game.hud.drivetrain.wording import EFFECT_COLORS, flow_color
from racer.replay.race_source import Pose

MAX_LENGTH_M = 3.0
HALF_LENGTH_NM = 650.0
"""Wheel torque at which the arrow drawn beside a wheel reaches half its maximum length, in Nm."""
MIN_LENGTH_M = 0.2
_CLEAR_M = 0.5
"""Distance from the side of the car's body to a wheel's arrow, in metres."""
_HALF_STEM_M = 0.14
_HALF_HEAD_M = 0.38
_HEAD_M = 0.55
_OUTLINE_M = 0.09
_ARC_AHEAD_M = 2.6
_FULL_ARC = 0.8
_FULL_YAW_NM = 2500.0
_ARC_STEPS = 3


def draw_car_arrows(
    canvas: Canvas, reading: DrivetrainReading, car: CarFacts, pose: Pose, center_x: float
) -> None:
    """Draw arrows around a car that show each wheel's torque and the drivetrain's yaw moment.

    `canvas` is in world coordinates. `center_x` is how far the middle of the car lies ahead of its centre of
    mass, in metres.
    """
    cosine, sine = cos(pose.heading), sin(pose.heading)

    def draw(path: list[Point], color: Color) -> None:
        points = [
            (pose.x + (x + center_x) * cosine - y * sine, pose.y + (x + center_x) * sine + y * cosine)
            for x, y in path
        ]
        _draw_arrow(canvas, points, color)

    for name, nm in zip(WHEELS, reading.wheels_nm, strict=True):
        length = MAX_LENGTH_M * nm / (abs(nm) + HALF_LENGTH_NM)
        if abs(length) > MIN_LENGTH_M:
            front = name[0] == "f"
            x = car.wheelbase_m / 2 * (1 if front else -1)
            y = (car.width_m / 2 + _CLEAR_M) * (1 if name[1] == "l" else -1)
            angle = pose.steer_angle if front else 0.0
            draw([(x, y), (x + length * cos(angle), y + length * sin(angle))], flow_color(nm))
    if reading.effect not in (None, YawEffect.NONE):
        radius = car.length_m / 2 + _ARC_AHEAD_M
        arc = copysign(_FULL_ARC * sqrt(clamp(abs(reading.yaw_nm) / _FULL_YAW_NM, 0.15)), reading.yaw_nm)
        angles = [arc * (step / _ARC_STEPS - 0.5) for step in range(_ARC_STEPS + 1)]
        draw([(radius * cos(a), radius * sin(a)) for a in angles], EFFECT_COLORS[reading.effect])


def _draw_arrow(canvas: Canvas, path: list[Point], color: Color) -> None:
    """Draw an arrow along a path, with a dark outline so that the arrow shows on any ground."""
    # Points are complex numbers here, so multiplying by 1j turns a vector a quarter turn to the left.
    steps = [complex(*point) for point in path]
    last = steps[-1] - steps[-2]
    direction = last / abs(last)
    size = min(1.0, abs(steps[-1] - steps[0]) / _HEAD_M)
    tip = steps[-1]
    steps[-1] = tip - direction * min(abs(last) * 0.99, _HEAD_M * size)
    for edge, fill in ((_OUTLINE_M, Palette.PANEL), (0.0, color)):
        shapes: list[tuple[complex, ...]] = []
        for start, end in pairwise(steps):
            along = (end - start) / abs(end - start)
            side = along * 1j * (_HALF_STEM_M * size + edge)
            start -= along * edge
            end += along * 0.05
            shapes.append((start + side, end + side, end - side, start - side))
        base = tip - direction * (_HEAD_M * size + edge)
        side = direction * 1j * (_HALF_HEAD_M * size + 2 * edge)
        shapes.append((base + side, tip + direction * 2 * edge, base - side))
        for shape in shapes:
            canvas.polygon([(corner.real, corner.imag) for corner in shape], fill)
