"""The cornering manoeuvres, all of which turn left."""

from math import atan2, cos, degrees, hypot, pi, radians, sin, sqrt

import numpy as np

from racer.api import Controls, clamp
from racer.lab.manoeuvres.base import Manoeuvre, Metric, MetricValues, mean_lock
from racer.lab.manoeuvres.conditions import Conditions
from racer.lab.manoeuvres.rig import Rig, pedals
from racer.lab.trace import first_time
from racer.track.level import Level
from racer.track.spline import Floats
from racer.track.surfaces import surfaces
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.constants import GRAVITY, KMH, TICK_HZ

STEADY_SHARES = (0.05, 0.1, 0.15, 0.2, 0.25)
"""Fractions of the tyres' grip at which the skidpad measures understeer.

The speed is held steady at each, because accelerating would change the understeer.
"""
STEADY_S = 5.0
"""Time for which the skidpad test corners at each level of grip in `STEADY_SHARES`, in seconds."""
SKIDPAD_S = 30.0
"""Maximum duration of the skidpad test's last phase, in which the car speeds up, in seconds.

Over this time, the sideways acceleration that is asked for rises steadily by 100% of the tyres' grip.
"""
ON_THE_LINE_M = 0.5
"""Maximum distance from the skidpad's circle at which the car counts as following it, in metres."""
OFF_THE_CIRCLE_M = 2.5
"""The skidpad test ends when the car strays this many metres from its circle."""
STEP_S = 0.1
"""Time that the test driver takes to make a sudden change of steering or pedal, in seconds."""
STEP_HELD_S = 3.0
"""Duration of the step-steer manoeuvre, in seconds."""
APEX_SHARE = 0.7
"""Fraction of the tyres' grip that is used for cornering when the power-exit manoeuvre begins."""
EXIT_TURN = radians(60)
"""Angle of the corner that is left to drive when the power-exit manoeuvre begins, in radians."""
GATE_M = 60.0
"""Distance over which the power-exit manoeuvre, accelerating out of a corner, is timed, in metres."""
ROOM_M = 3.0
"""Maximum distance that the car may stray from its path in the power-exit manoeuvre, in metres."""
WAIT_STEP_S = 0.5
"""Seconds by which the power-exit manoeuvre delays the throttle further after each failed try.

A try fails if the car strays from its path. Once one succeeds, the delay is refined by bisection.
"""
MAX_WAIT_S = 4.0
"""The longest that the power-exit manoeuvre waits before pressing the throttle, in seconds."""
WAIT_WITHIN_S = 0.004
"""Precision of the power-exit manoeuvre's search for the earliest throttle, in seconds.

This is about half a tick.
"""
MAX_S = 20.0
"""Time limit for a power exit or a handbrake turn, in seconds."""
RELEASE_AT = radians(150)
"""In a handbrake turn, the handbrake is released once the car will turn this many radians.

The angle is compared with the car's heading as predicted `FORESIGHT_S` seconds ahead.
"""
FORESIGHT_S = 0.45
"""Seconds ahead that a handbrake turn predicts the car's heading, to time the handbrake's release."""
_SLIP = Metric("peak_slip_deg", "Deepest slide", "°")
_LOCK = Metric("mean_lock_pct", "Mean lock", "%")


def _grip(rig: Rig, given: Conditions) -> float:
    """Return the greatest acceleration that the car's tyres allow on the test surface, in m/s²."""
    return GRAVITY * rig.car.grip_on(surfaces()[str(given.surface)])


def _moving_average(values: Floats, seconds: float) -> Floats:
    count = min(len(values), round(seconds * TICK_HZ))
    return np.convolve(values, np.ones(count) / count, "valid")


def _skidpad(spec: CarSpec, ground: Level, given: Conditions) -> tuple[Rig, MetricValues]:
    rig = Rig(spec, ground, given.assists)
    grip = _grip(rig, given)
    radius = given.radius_m or 0.0
    rig.car.place(0.0, 0.0, 0.0, sqrt(STEADY_SHARES[0] * grip * radius))
    rig.begin()
    steps_s = STEADY_S * len(STEADY_SHARES)
    for _ in rig.ticks(steps_s + SKIDPAD_S):
        steer, wide = rig.on_circle(radius)
        share = STEADY_SHARES[min(int(rig.time / STEADY_S), len(STEADY_SHARES) - 1)]
        share += max(0.0, rig.time - steps_s) / SKIDPAD_S
        rig.drive(pedals(rig.pedal_for(sqrt(share * grip * radius)), steer))
        if abs(wide) > OFF_THE_CIRCLE_M and rig.time > STEADY_S:
            break
    trace = rig.trace(
        "ground_speed", "accel_x", "accel_y", "slip_angle", "steer_angle", "yaw_rate", "speed", "x", "y"
    )
    on_line = np.abs(np.hypot(trace["x"], trace["y"] - radius) - radius) < ON_THE_LINE_M
    slip = trace["slip_angle"]
    lateral = (trace["accel_y"] * np.cos(slip) - trace["accel_x"] * np.sin(slip)) / GRAVITY
    sustained = _moving_average(lateral, 1.0)
    limit = int(sustained.argmax()) + (len(lateral) - len(sustained)) // 2
    metrics: MetricValues = {
        "lateral_g": float(sustained.max()),
        "speed_kmh": KMH * float(trace["ground_speed"][on_line].max()),
        "limit_slip_deg": -degrees(slip[limit]),
    }
    if "steer_angle" in trace and rig.time > steps_s:
        extra = trace["steer_angle"] - np.arctan2(spec.body.wheelbase_m * trace["yaw_rate"], trace["speed"])
        steady = (trace["time"] < steps_s) & (trace["time"] % STEADY_S > STEADY_S - 1)
        # Tyres are not linear even at low g, so the gradient is the slope at 0 g of a fitted parabola.
        metrics["understeer_deg_g"] = degrees(np.polyfit(lateral[steady], extra[steady], 2)[1])
        metrics["limit_understeer_deg"] = degrees(extra[limit])
    return rig, metrics


def _step_steer(spec: CarSpec, ground: Level, given: Conditions) -> tuple[Rig, MetricValues]:
    rig = Rig(spec, ground, given.assists)
    angle = radians(given.steer_deg or 0)
    cruise_pedal = rig.cruise(given.speed)
    rig.begin()
    for _ in rig.ticks(STEP_HELD_S):
        steer = rig.steer_at(angle * min(1.0, rig.time / STEP_S + 1 / (STEP_S * TICK_HZ)))
        rig.drive(pedals(cruise_pedal if given.pedal is None else given.pedal, steer))
    trace = rig.trace("yaw_rate", "heading", "slip_angle", "accel_y")
    late = trace["time"] > STEP_HELD_S - 0.5
    steady = float(trace["yaw_rate"][late].mean())
    turning = steady > 1e-3
    reached = first_time(trace["time"], trace["yaw_rate"], 0.9 * steady)
    return rig, {
        "heading_1_s_deg": degrees(trace.at("heading", 1.0) or 0.0),
        "response_s": reached - STEP_S / 2 if turning and reached is not None else None,
        "overshoot_pct": 100 * (float(trace["yaw_rate"].max()) / steady - 1) if turning else None,
        "yaw_rate_deg_s": degrees(steady),
        "lateral_g": float(trace["accel_y"][late].mean()) / GRAVITY,
        "peak_slip_deg": degrees(np.abs(trace["slip_angle"]).max()),
        "mean_lock_pct": mean_lock(rig.frames),
    }


def _exit(spec: CarSpec, ground: Level, given: Conditions, wait_s: float) -> tuple[Rig, float]:
    """Drive out of a corner, holding the apex speed for `wait_s` seconds before pressing the pedal.

    Return the rig, and the furthest that the car strayed from its path, in metres.
    """
    rig = Rig(spec, ground, given.assists)
    car = rig.car
    grip = _grip(rig, given)
    radius = given.radius_m or 0.0
    speed = given.speed or sqrt(APEX_SHARE * grip * radius)
    rig.settle(speed, lambda: rig.on_circle(radius)[0])
    exit_angle = atan2(car.y - radius, car.x) + EXIT_TURN

    def path_position() -> tuple[float, float]:
        """Return the car's distance past the end of the turn and its distance outside the path, in metres."""
        east, north = car.x, car.y - radius
        across = east * cos(exit_angle) + north * sin(exit_angle)
        along = north * cos(exit_angle) - east * sin(exit_angle)
        if along < 0:
            return radius * atan2(along, across), hypot(east, north) - radius
        return along, across - radius

    rig.begin(lambda: path_position()[0])
    strayed = 0.0
    while rig.distance <= GATE_M and rig.time < MAX_S and strayed < 3 * ROOM_M:
        along, wide = path_position()
        strayed = max(strayed, abs(wide))
        steer = rig.on_circle(radius)[0] if along < 0 else rig.follow(-wide, exit_angle + pi / 2)
        # The pedal goes down gradually, so that the result varies smoothly with `wait_s`.
        cruise_pedal = rig.pedal_for(speed) if rig.time < wait_s + STEP_S else 0.0
        pressed = clamp((rig.time - wait_s) / STEP_S)
        rig.drive(pedals(cruise_pedal + ((given.pedal or 0.0) - cruise_pedal) * pressed, steer))
    return rig, strayed


def _power_exit(spec: CarSpec, ground: Level, given: Conditions) -> tuple[Rig, MetricValues]:
    """Drive out of a corner with the earliest throttle that keeps the car on its path, found by bisection."""
    early = 0.0
    late = 0.0
    rig, strayed = _exit(spec, ground, given, late)
    while strayed > ROOM_M and late < MAX_WAIT_S:
        early = late
        late += WAIT_STEP_S
        rig, strayed = _exit(spec, ground, given, late)
    while strayed <= ROOM_M and late - early > WAIT_WITHIN_S:
        middle = (early + late) / 2
        middle_rig, middle_strayed = _exit(spec, ground, given, middle)
        if middle_strayed <= ROOM_M:
            late = middle
            rig = middle_rig
            strayed = middle_strayed
        else:
            early = middle
    trace = rig.trace("ground_speed", "slip_angle")
    time = trace.when("distance", GATE_M) if strayed <= ROOM_M else None
    speed = trace.at("ground_speed", time)
    return rig, {
        "time_s": time,
        "wait_s": None if time is None else late,
        "exit_kmh": None if speed is None else KMH * speed,
        "strayed_m": strayed,
        "peak_slip_deg": degrees(np.abs(trace["slip_angle"]).max()),
        "mean_lock_pct": mean_lock(rig.frames),
    }


def _handbrake_turn(spec: CarSpec, ground: Level, given: Conditions) -> tuple[Rig, MetricValues]:
    rig = Rig(spec, ground, given.assists)
    rig.cruise(given.speed)
    rig.begin()
    car = rig.car
    start = car.x
    pulling = True
    for _ in rig.ticks(MAX_S):
        next_heading = car.heading + FORESIGHT_S * car.yaw_rate
        pulling = pulling and next_heading < RELEASE_AT and rig.speed > 3.0
        if pulling:
            rig.drive(Controls(steer=1.0, handbrake=1.0))
        else:
            rig.drive(pedals(given.pedal or 0.0, clamp(2.5 * (pi - next_heading), -1.0, 1.0)))
        if car.x < start and car.heading > pi / 2:
            break
    trace = rig.trace("x", "y", "heading", "ground_speed", "yaw_rate", "slip_angle")
    came_back = car.x < start
    return rig, {
        "time_s": rig.time - (start - car.x) / abs(car.vx) if came_back and car.vx else None,
        "turned_s": trace.when("heading", RELEASE_AT),
        "width_m": float(trace["y"].max()),
        "depth_m": float(trace["x"].max()) - start,
        "least_kmh": KMH * float(trace["ground_speed"].min()),
        "exit_kmh": KMH * rig.speed if came_back else None,
        "peak_yaw_deg_s": degrees(trace["yaw_rate"].max()),
    }


SKIDPAD = Manoeuvre(
    "skidpad",
    "Round a circle, slowly faster, until it cannot hold the line.",
    _skidpad,
    {"radius_m": 40.0, "assists": None},
    (
        Metric("lateral_g", "Most cornering held for 1 s", "g", "more"),
        Metric("speed_kmh", "Most speed on the line", "km/h", "more"),
        Metric("limit_slip_deg", "Tail out at the limit", "°"),
        Metric("limit_understeer_deg", "Extra steering at the limit", "°"),
        Metric("understeer_deg_g", "Understeer gradient", "°/g"),
    ),
)
STEP_STEER = Manoeuvre(
    "step-steer",
    f"Turn-in: the road wheels go to an angle in {STEP_S:g} s, and stay there.",
    _step_steer,
    {"speed_kmh": 80.0, "steer_deg": 3.0, "pedal": None, "assists": None},
    (
        Metric("heading_1_s_deg", "Turned after 1 s", "°", "more"),
        Metric("response_s", "To 90% of the final yaw rate", "s", "less"),
        Metric("overshoot_pct", "Overshoot", "%", "less"),
        Metric("yaw_rate_deg_s", "Final yaw rate", "°/s", "more"),
        Metric("lateral_g", "Final cornering", "g", "more"),
        _SLIP,
        _LOCK,
    ),
)
POWER_EXIT = Manoeuvre(
    "power-exit",
    "Out of a corner, on the throttle as early as keeps it within 3 m of its path.",
    _power_exit,
    {"radius_m": 20.0, "pedal": 1.0, "speed_kmh": None, "assists": None},
    (
        Metric("time_s", f"Time for {GATE_M:g} m", "s", "less"),
        Metric("wait_s", "Wait before the throttle", "s", "less"),
        Metric("exit_kmh", "Speed there", "km/h", "more"),
        Metric("strayed_m", "Furthest from the path", "m", "less"),
        _SLIP,
        _LOCK,
    ),
)
HANDBRAKE_TURN = Manoeuvre(
    "handbrake-turn",
    "Full lock and the handbrake, then the throttle back past where it was pulled.",
    _handbrake_turn,
    {"speed_kmh": 50.0, "pedal": 1.0, "assists": None},
    (
        Metric("time_s", "There and back", "s", "less"),
        Metric("turned_s", "To turn 150°", "s", "less"),
        Metric("width_m", "Width used", "m", "less"),
        Metric("depth_m", "Depth used", "m", "less"),
        Metric("least_kmh", "Least speed", "km/h", "more"),
        Metric("exit_kmh", "Speed coming back", "km/h", "more"),
        Metric("peak_yaw_deg_s", "Peak yaw rate", "°/s", "more"),
    ),
)
