"""The steering that holds a path of given curvature, for each kind of vehicle."""

from math import atan, copysign, hypot, radians, sqrt
from typing import Final

from racer.track.scalar_math import clamp
from racer.vehicle.constants import GRAVITY
from racer.vehicle.hover_craft_physics import HoverVehicle
from racer.vehicle.vehicle import Vehicle
from racer.vehicle.wheeled_car_physics import WheeledVehicle

RALLY_SLIDE: Final = radians(34)
TIDY_SLIDE: Final = radians(10)
"""The deepest slide that each style of driving sets up."""
PARKING_SPEED: Final = 4.0
"""m/s under which the tyres' slip is ignored."""
ROUND_YAW_GAIN: Final = 0.16
YAW_GAIN: Final = 0.5
"""rad of steering for each rad/s by which the yaw rate lags the one that is wanted."""
SLIDE_RATE: Final = 2.2
"""1/s at which the body is turned toward the slip angle that a bend needs."""
REAR_USE: Final = 0.45
POWER_USE: Final = 0.3
"""Near the limit, the rear tyres are taken to need this much more of their grip than the bend asks, so that
the car is turned in early; and this much more again at full throttle. On a straight it would weave."""
FRONT_USE: Final = 0.93
"""The most of the front tyres' grip that is asked for before any correction."""
MAX_HOVER_SLIDE: Final = 0.7
HOVER_SLIDE_RATE: Final = 3.0


def steer_to_follow(vehicle: Vehicle, bend: float, max_slide: float = RALLY_SLIDE) -> float:
    """The steering input that holds a path of curvature `bend` (1/m, left positive)."""
    if isinstance(vehicle, HoverVehicle):
        return _steer_hover(vehicle, bend)
    assert isinstance(vehicle, WheeledVehicle)
    if vehicle.speed < PARKING_SPEED:
        return vehicle.steer_for(vehicle.spec.body.wheelbase_m * bend)
    if vehicle.wheels[0].grip.directional:
        return vehicle.steer_for(_angle_by_slide(vehicle, bend, max_slide))
    return vehicle.steer_for(_angle_by_yaw(vehicle, bend))


def slide_for(car: WheeledVehicle, bend: float, max_slide: float) -> float:
    """The body's slip angle at which the rear tyres hold a bend. It is negative in a left turn."""
    _, _, left, right = car.wheels
    grip = left.grip if left.grip.peak > right.grip.peak else right.grip
    use = (car.vx * car.vx + car.vy * car.vy) * abs(bend) / ((left.grip.peak + right.grip.peak) / 2 * GRAVITY)
    use *= 1.0 + use * (REAR_USE + POWER_USE * car.controls.throttle)
    angle = atan(grip.slip_for(min(use, 0.995))) + left.x * abs(bend)
    return -copysign(1.0, bend) * min(max_slide, angle)


def _angle_by_slide(car: WheeledVehicle, bend: float, max_slide: float) -> float:
    """The wheels' angle on directional tyres, which turns the body in ahead of the path.

    The slip angle changes at (the path's rate of turn) - (the yaw rate). So the wanted yaw rate is the
    path's, and more in proportion to the slip angle that is lacking. The front wheels point along their own
    path, which is the counter-steer in a slide, plus the slip that their share of the turn needs.
    """
    left, right, _, _ = car.wheels
    speed, peak = hypot(car.vx, car.vy), (left.grip.peak + right.grip.peak) / 2
    turning = clamp(speed * bend, -peak * GRAVITY / speed, peak * GRAVITY / speed)
    wanted = turning + SLIDE_RATE * (car.slip_angle - slide_for(car, bend, max_slide))
    use = min(min(FRONT_USE, abs(turning) * speed / (peak * GRAVITY)), left.grip.share_at(max_slide * 1.3))
    tyre = copysign(atan(left.grip.slip_for(use)), bend)
    path = atan((car.side_speed + left.x * car.yaw_rate) / car.speed)
    return path + tyre + YAW_GAIN * (wanted - car.yaw_rate)


def _angle_by_yaw(car: WheeledVehicle, bend: float) -> float:
    """The wheels' angle on round tyres: their own path, the slip that the turn needs, and a yaw term."""
    front, speed = car.wheels[0], car.speed
    peak, peak_slip = front.grip.peak, front.grip.peak_slip
    use = clamp(speed * speed * bend / (peak * GRAVITY), -1.0, 1.0)
    tyre = peak_slip * copysign(1.0 - sqrt(1.0 - 0.95 * abs(use)), use)
    most = 1.15 * peak * GRAVITY / speed
    lag = clamp(speed * bend, -most, most) - car.yaw_rate
    return car.slip_angle + front.x * bend + tyre + ROUND_YAW_GAIN * lag


def _steer_hover(craft: HoverVehicle, bend: float) -> float:
    """Traction grows with sideways speed, so a bend needs the nose turned in past the path."""
    handling, speed = craft.handling, max(3.0, hypot(craft.vx, craft.vy))
    pull = min(speed * speed * abs(bend), 1.3 * handling.cornering_g * GRAVITY)
    wanted_slip = -copysign(min(MAX_HOVER_SLIDE, pull / (handling.traction * speed)), bend)
    turning = copysign(min(pull, handling.cornering_g * GRAVITY), bend) / speed
    return clamp(
        (turning + HOVER_SLIDE_RATE * (craft.slip_angle - wanted_slip)) / handling.yaw_rate, -1.0, 1.0
    )
