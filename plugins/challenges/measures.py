"""Measurements that the challenge judge takes from one frame of a car's telemetry."""

from math import cos, sin

from racer.api import WHEELS, Frame, RoadPoint

DIFFERENTIALS = ("center", "front", "rear")
WHEEL_NAMES = dict(zip(WHEELS, ("front left", "front right", "rear left", "rear right"), strict=True))


def off_line_m(frame: Frame, center: RoadPoint) -> float:
    """Return the car's distance to the left of the centre line point `center`, in metres."""
    return (frame["y"] - center.y) * cos(center.heading) - (frame["x"] - center.x) * sin(center.heading)


def wheelspin(frame: Frame) -> dict[str, float]:
    """Return how much faster each wheel's tread moves than the car, in m/s."""
    return {wheel: frame.get(f"{wheel}.speed", 0.0) - frame["ground_speed"] for wheel in WHEELS}


def clutch_power_w(frame: Frame) -> float:
    """Return the total heat output of the differentials' clutches (torque times slip), in watts."""
    return sum(abs(frame.get(f"{at}.clutch_nm", 0.0) * frame.get(f"{at}.slip", 0.0)) for at in DIFFERENTIALS)


def wind_up_nm(frame: Frame) -> float:
    """Return the drivetrain's wind-up, in Nm at the wheels.

    A differential is wound up when one of its outputs drives while the other brakes. The smaller of those two
    torques is summed over all the differentials.
    """
    total = 0.0
    for at in DIFFERENTIALS:
        first, second = frame.get(f"{at}.first_nm", 0.0), frame.get(f"{at}.second_nm", 0.0)
        if first * second < 0:
            gearing = frame.car.final_drive if at == "center" else 1.0
            total += min(abs(first), abs(second)) * gearing
    return total
