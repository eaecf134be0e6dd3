"""The manoeuvres in a straight line."""

from dataclasses import replace
from math import degrees

import numpy as np

from racer.api import WHEELS, Controls, clamp
from racer.lab.manoeuvres.base import Manoeuvre, Metric, MetricValues
from racer.lab.manoeuvres.conditions import Conditions
from racer.lab.manoeuvres.rig import Rig, pedals
from racer.lab.trace import Trace
from racer.track.level import Level
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.constants import DT, GRAVITY, KMH
from racer.vehicle.vehicle import Vehicle
from racer.vehicle.wheeled_car_physics import WheeledVehicle

REV_UP_S = 1.0
MAX_S = 30.0
ACCEL_WINDOW_S = 0.5
"""Time over which a launch's peak acceleration is averaged, in seconds."""
PULL_S = 4.0
"""Duration of the split-mu manoeuvre, a start with less grip under the left wheels, in seconds."""
STOPPED = 0.3
"""Speed below which the car counts as stopped, in m/s."""
LOCKED_SLIP = -0.6
"""Slip ratio below which a wheel counts as locked."""
THRESHOLD = 0.85
"""The wheel slip that the braking test aims for, as a fraction of the slip that gives peak grip."""
_SLIPS = tuple(f"{wheel}.slip" for wheel in WHEELS)


def _rev_up(rig: Rig, pedal: float) -> None:
    """Rev the engine with the brake and clutch pedals down, as before a race, then start recording."""
    for _ in rig.ticks(REV_UP_S):
        rig.drive(Controls(throttle=pedal, brake=1.0, clutch=1.0))
    rig.begin(lambda: rig.car.x)


def _launch(spec: CarSpec, ground: Level, given: Conditions) -> tuple[Rig, MetricValues]:
    rig = Rig(spec, ground, assists=given.assists)
    pedal = abs(given.pedal or 0)
    _rev_up(rig, pedal)
    for _ in rig.ticks(MAX_S):
        rig.drive(pedals(pedal, rig.follow(rig.car.y)))
        if rig.distance > 100 and (rig.speed > 100 / KMH or rig.time > MAX_S / 2):
            break
    trace = rig.trace("speed", *(f"{wheel}.{name}" for wheel in WHEELS for name in ("speed", "torque_nm")))
    to_50 = trace.when("speed", 50 / KMH)
    window = round(ACCEL_WINDOW_S / DT)
    gained = trace["speed"][window:] - trace["speed"][:-window]
    metrics: MetricValues = {
        "time_100_m_s": trace.when("distance", 100),
        "time_50_kmh_s": to_50,
        "time_100_kmh_s": trace.when("speed", 100 / KMH),
        "peak_accel_g": float(gained.max()) / ACCEL_WINDOW_S / GRAVITY,
    }
    if "fl.speed" in trace:
        early = trace["time"] <= (to_50 or MAX_S)
        tread = np.max([trace[f"{wheel}.speed"] for wheel in WHEELS], axis=0)
        fl, fr, rl, rr = (float(trace[f"{wheel}.torque_nm"][early].sum()) for wheel in WHEELS)
        front, rear = fl + fr, rl + rr
        metrics["wheelspin_kmh"] = KMH * float((tread - trace["speed"])[early].mean())
        metrics["front_torque_pct"] = 100 * front / (front + rear) if front + rear > 0 else None
    return rig, metrics


def _split_mu(spec: CarSpec, ground: Level, given: Conditions) -> tuple[Rig, MetricValues]:
    rig = Rig(spec, ground, assists=given.assists)
    pedal = abs(given.pedal or 0)
    _rev_up(rig, pedal)
    for _ in rig.ticks(PULL_S):
        rig.drive(pedals(pedal, rig.follow(2 * rig.car.y)))
    trace = rig.trace("y", "heading", "steer_angle", *(f"{wheel}.torque_nm" for wheel in WHEELS))
    metrics: MetricValues = {
        "distance_m": rig.car.x,
        "mean_accel_g": rig.car.vx / PULL_S / GRAVITY,
        "drift_m": float(np.abs(trace["y"]).max()),
        "peak_heading_deg": degrees(np.abs(trace["heading"]).max()),
    }
    if "steer_angle" in trace:
        left = float((trace["fl.torque_nm"] + trace["rl.torque_nm"]).sum())
        right = float((trace["fr.torque_nm"] + trace["rr.torque_nm"]).sum())
        metrics["peak_steering_deg"] = degrees(np.abs(trace["steer_angle"]).max())
        metrics["gripping_side_pct"] = 100 * right / (left + right) if left + right > 0 else None
    return rig, metrics


def _braking(spec: CarSpec, ground: Level, given: Conditions) -> tuple[Rig, MetricValues]:
    rig = Rig(spec, ground, given.assists)
    rig.cruise(given.speed)
    rig.begin(lambda: rig.car.x)
    speed = rig.speed
    pedal = 0.0
    for _ in rig.ticks(2 * MAX_S):
        # If no pedal is given, the brake is pressed harder until the first tyre nears its peak grip.
        pedal_rate = clamp(12.0 * (THRESHOLD - _nearest_lock(rig.car)), -12.0, 10.0)
        pedal = clamp(pedal + pedal_rate * DT, 0.05)
        controls = pedals(-abs(pedal if given.pedal is None else given.pedal), rig.follow(rig.car.y))
        # The car stays in one gear, since each change down would jerk the driven wheels.
        rig.drive(replace(controls, manual=True))
        if rig.speed < STOPPED:
            break
    trace = rig.trace("heading", *_SLIPS)
    stopped = rig.speed < STOPPED
    metrics: MetricValues = {
        "distance_m": rig.distance if stopped else None,
        "time_s": rig.time if stopped else None,
        "mean_decel_g": speed**2 / (2 * rig.distance) / GRAVITY if stopped and rig.distance > 0 else None,
        "peak_heading_deg": degrees(np.abs(trace["heading"]).max()),
    }
    if "fl.slip" in trace:
        metrics |= {"front_locked_s": _locked_s(trace, "f"), "rear_locked_s": _locked_s(trace, "r")}
    return rig, metrics


def _nearest_lock(car: Vehicle) -> float:
    """Return the greatest braking slip of any wheel, as a fraction of the slip of peak grip."""
    wheels = car.wheels if isinstance(car, WheeledVehicle) else ()
    return max((-w.sensed.slip / w.grip.peak_slip_along for w in wheels), default=0.0)


def _locked_s(trace: Trace, axle: str) -> float:
    """Return the time for which either wheel of `axle`, "f" or "r", was locked, in seconds."""
    return DT * int((np.minimum(trace[f"{axle}l.slip"], trace[f"{axle}r.slip"]) < LOCKED_SLIP).sum())


_HEADING = Metric("peak_heading_deg", "Most that it turned", "°", "less")
LAUNCH = Manoeuvre(
    "launch",
    "From the grid, with the revs up, in a straight line.",
    _launch,
    {"pedal": 1.0, "assists": None},
    (
        Metric("time_100_m_s", "Time to 100 m", "s", "less"),
        Metric("time_50_kmh_s", "0 to 50 km/h", "s", "less"),
        Metric("time_100_kmh_s", "0 to 100 km/h", "s", "less"),
        Metric("peak_accel_g", "Best half second", "g", "more"),
        Metric("wheelspin_kmh", "Fastest wheel over the car, to 50 km/h", "km/h", "less"),
        Metric("front_torque_pct", "Torque to the front, to 50 km/h", "%"),
    ),
)
SPLIT_MU = Manoeuvre(
    "split-mu",
    f"{PULL_S:g} s from rest with the left wheels on ice, steering to stay on the join.",
    _split_mu,
    {"pedal": 1.0, "low_surface": "ice", "assists": None},
    (
        Metric("distance_m", "Distance", "m", "more"),
        Metric("mean_accel_g", "Mean acceleration", "g", "more"),
        Metric("drift_m", "Furthest from the join", "m", "less"),
        _HEADING,
        Metric("peak_steering_deg", "Most steering", "°", "less"),
        Metric("gripping_side_pct", "Torque to the gripping side", "%", "more"),
    ),
)
BRAKING = Manoeuvre(
    "braking",
    "A straight stop, on the edge of locking or at a given pedal.",
    _braking,
    {"speed_kmh": 100.0, "pedal": None, "low_surface": None, "assists": None},
    (
        Metric("distance_m", "Stopping distance", "m", "less"),
        Metric("time_s", "Stopping time", "s", "less"),
        Metric("mean_decel_g", "Mean deceleration", "g", "more"),
        _HEADING,
        Metric("front_locked_s", "Front locked for", "s", "less"),
        Metric("rear_locked_s", "Rear locked for", "s", "less"),
    ),
)
