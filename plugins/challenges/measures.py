"""What the judge measures in one frame."""

from math import cos, sin

from racer.api import WHEELS, Frame, RoadPoint

DIFFERENTIALS = ("center", "front", "rear")
WHEEL_NAMES = dict(zip(WHEELS, ("front left", "front right", "rear left", "rear right"), strict=True))


def off_line_m(frame: Frame, center: RoadPoint) -> float:
    """How far the car is to the left of the centre line."""
    return (frame["y"] - center.y) * cos(center.heading) - (frame["x"] - center.x) * sin(center.heading)


def wheelspin(frame: Frame) -> dict[str, float]:
    """m/s by which each tread outruns the car."""
    return {wheel: frame.get(f"{wheel}.speed", 0.0) - frame["ground_speed"] for wheel in WHEELS}


def clutch_power_w(frame: Frame) -> float:
    """The heat that the differentials' clutches make: torque times slip."""
    return sum(abs(frame.get(f"{at}.clutch_nm", 0.0) * frame.get(f"{at}.slip", 0.0)) for at in DIFFERENTIALS)


def wind_up_nm(frame: Frame) -> float:
    """The torque, at the wheels, with which one output of a differential drives against the other."""
    total = 0.0
    for at in DIFFERENTIALS:
        first, second = frame.get(f"{at}.first_nm", 0.0), frame.get(f"{at}.second_nm", 0.0)
        if first * second < 0:
            total += min(abs(first), abs(second)) * (frame.car.final_drive if at == "center" else 1.0)
    return total
