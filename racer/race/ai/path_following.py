"""The steering input that follows a path of a given curvature, for each kind of vehicle."""

from math import atan, copysign, hypot, radians, sqrt
from typing import Final

from racer.track.scalar_math import clamp
from racer.vehicle.constants import GRAVITY
from racer.vehicle.hover_craft_physics import HoverVehicle
from racer.vehicle.vehicle import Vehicle
from racer.vehicle.wheeled_car_physics import WheeledVehicle

RALLY_SLIDE: Final = radians(34)
"""Maximum slip angle that a sliding AI driver aims for, in radians."""
TIDY_SLIDE: Final = radians(10)
"""Maximum slip angle that an AI driver who avoids sliding aims for, in radians."""
PARKING_SPEED: Final = 4.0
"""Speed below which the steering ignores the tyres' slip, in m/s."""
ROUND_YAW_GAIN: Final = 0.16
"""The steering gain that replaces `YAW_GAIN` for a car whose tyres use the `round` tyre model.

The unit is radians of steering per rad/s of yaw rate error. That model has one circle of grip for all
directions.
"""
YAW_GAIN: Final = 0.5
"""Radians of steering that the AI adds for each rad/s by which the car's yaw rate is below its target."""
SLIDE_RATE: Final = 2.2
"""How quickly the AI turns the car's body towards the slip angle that a bend needs, in 1/s.

The error in the slip angle is multiplied by this, and added to the target yaw rate.
"""
REAR_USE: Final = 0.45
"""The fraction by which the AI overestimates the grip that the rear tyres need in a bend.

This makes the car turn in early. It applies in full at the limit of grip, and fades on a straight, where it
would make the car weave.
"""
POWER_USE: Final = 0.3
"""The amount added to `REAR_USE` at full throttle, so that the AI plans a bigger slide under power."""
FRONT_USE: Final = 0.93
"""Maximum fraction of the front tyres' grip that the steering asks for, before the yaw rate correction."""
MAX_HOVER_SLIDE: Final = 0.7
HOVER_SLIDE_RATE: Final = 3.0


def steer_to_follow(vehicle: Vehicle, bend: float, max_slide: float = RALLY_SLIDE) -> float:
    """Return the steering input (-1 to 1) that follows a path of curvature `bend` (1/m, left positive)."""
    if isinstance(vehicle, HoverVehicle):
        return _steer_hover(vehicle, bend)
    assert isinstance(vehicle, WheeledVehicle)
    if vehicle.speed < PARKING_SPEED:
        return vehicle.steer_for(vehicle.spec.body.wheelbase_m * bend)
    if vehicle.wheels[0].grip.directional:
        return vehicle.steer_for(_angle_by_slide(vehicle, bend, max_slide))
    return vehicle.steer_for(_angle_by_yaw(vehicle, bend))


def slide_for(car: WheeledVehicle, bend: float, max_slide: float) -> float:
    """Return the body slip angle, in radians, at which the rear tyres follow a path of curvature `bend`.

    The angle is negative in a left turn, and its size is at most `max_slide`.
    """
    _, _, left, right = car.wheels
    grip = left.grip if left.grip.peak > right.grip.peak else right.grip
    use = (car.vx * car.vx + car.vy * car.vy) * abs(bend) / ((left.grip.peak + right.grip.peak) / 2 * GRAVITY)
    use *= 1.0 + use * (REAR_USE + POWER_USE * car.controls.throttle)
    angle = atan(grip.slip_for(min(use, 0.995))) + left.x * abs(bend)
    return -copysign(1.0, bend) * min(max_slide, angle)


def _angle_by_slide(car: WheeledVehicle, bend: float, max_slide: float) -> float:
    """Return the steering angle, in radians, that slides the car along a path of curvature `bend`.

    This is for tyres of the `directional` model. It turns the car's body further into the bend than its
    direction of travel.

    The slip angle changes at (the path's rate of turn) - (the yaw rate). So the target yaw rate is the path's
    rate of turn, plus a term in proportion to the missing slip angle. The front wheels point along their own
    path, which is the counter-steer in a slide, plus the slip that their share of the turn needs.
    """
    left, right, _, _ = car.wheels
    speed = hypot(car.vx, car.vy)
    peak = (left.grip.peak + right.grip.peak) / 2
    turning = clamp(speed * bend, -peak * GRAVITY / speed, peak * GRAVITY / speed)
    wanted = turning + SLIDE_RATE * (car.slip_angle - slide_for(car, bend, max_slide))
    use = min(min(FRONT_USE, abs(turning) * speed / (peak * GRAVITY)), left.grip.share_at(max_slide * 1.3))
    tyre = copysign(atan(left.grip.slip_for(use)), bend)
    path = atan((car.side_speed + left.x * car.yaw_rate) / car.speed)
    return path + tyre + YAW_GAIN * (wanted - car.yaw_rate)


def _angle_by_yaw(car: WheeledVehicle, bend: float) -> float:
    """Return the steering angle, in radians, that follows a path of curvature `bend`.

    This is for tyres of the `round` model, which have one circle of grip. The angle is the sum of the front
    wheels' direction of travel, the tyre slip that the turn needs, and a yaw rate correction.
    """
    front = car.wheels[0]
    speed = car.speed
    peak = front.grip.peak
    peak_slip = front.grip.peak_slip
    use = clamp(speed * speed * bend / (peak * GRAVITY), -1.0, 1.0)
    tyre = peak_slip * copysign(1.0 - sqrt(1.0 - 0.95 * abs(use)), use)
    most = 1.15 * peak * GRAVITY / speed
    lag = clamp(speed * bend, -most, most) - car.yaw_rate
    return car.slip_angle + front.x * bend + tyre + ROUND_YAW_GAIN * lag


def _steer_hover(craft: HoverVehicle, bend: float) -> float:
    """Return the steering input (-1 to 1) with which a hover craft follows a path of curvature `bend`.

    Traction grows with sideways speed, so a bend needs the nose to be turned in past the path.
    """
    handling = craft.handling
    speed = max(3.0, hypot(craft.vx, craft.vy))
    pull = min(speed * speed * abs(bend), 1.3 * handling.cornering_g * GRAVITY)
    wanted_slip = -copysign(min(MAX_HOVER_SLIDE, pull / (handling.traction * speed)), bend)
    turning = copysign(min(pull, handling.cornering_g * GRAVITY), bend) / speed
    yaw_rate = turning + HOVER_SLIDE_RATE * (craft.slip_angle - wanted_slip)
    return clamp(yaw_rate / handling.yaw_rate, -1.0, 1.0)
