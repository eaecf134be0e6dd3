"""Checks the physics against another model and formulas, and rewrites docs/reference/validation.md."""

import argparse
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from math import degrees
from pathlib import Path
from typing import Any, NamedTuple

from vehiclemodels.init_std import init_std
from vehiclemodels.parameters_vehicle2 import parameters_vehicle2
from vehiclemodels.vehicle_dynamics_std import vehicle_dynamics_std

from racer.api import Controls
from racer.catalog.setup_file import flags_setup
from racer.cli.process_setup import make_output_safe
from racer.lab.car_under_test import CarUnderTest
from racer.lab.experiment import Experiment
from racer.lab.manoeuvres.rig import Rig, open_ground, pedals
from racer.track.surfaces import surfaces
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.constants import DT, GRAVITY

PAGE = Path(__file__).resolve().parent.parent / "docs" / "reference" / "validation.md"
TARMAC = surfaces()["tarmac"]
ENTRY_SPEED = 15.0
"""The car's speed at the start of a yaw check, in m/s."""
STEER_RATE = 0.15
"""Rate at which the front wheels are steered in a yaw check, in rad/s."""
REFERENCE_DT = 0.0002
"""Time step of the reference model, in seconds."""
YAW_CASES = (
    ("0.2 s into the ramp", 0.2, 0.2, 0.05),
    ("1.5 s, with 0.03 rad held", 0.2, 1.5, 0.03),
    ("After a 1 s ramp", 1.0, 1.0, 0.05),
)
"""Each yaw check's label, seconds of steering, time of the reading in seconds, and relative tolerance."""
LAYOUTS = {
    "Front drive": ("front",),
    "Rear drive": ("rear",),
    "Four-wheel drive": ("center", "front", "rear"),
}
NO_LOSSES = ("car.drag_area_m2=0", "car.rolling_resistance=0")
STIFFER_REAR = 1.3
WIDE_CIRCLE_M = 100.0
"""Radius of the skidpad, in metres. It is wide, since the formula assumes one wheel on each axle."""


class Check(NamedTuple):
    """One comparison of our value with a reference value. `tolerance` is a share of the reference."""

    what: str
    unit: str
    reference: float
    ours: float
    tolerance: float

    @property
    def error(self) -> float:
        """The error, as a share of the reference."""
        return self.ours / self.reference - 1

    @property
    def passes(self) -> bool:
        """Whether our value is within the tolerance of the reference."""
        return abs(self.error) <= self.tolerance


def car(driven: tuple[str, ...], *sets: str, part: str = "open") -> CarSpec:
    """Return a car on plain road tyres, with no drag or rolling resistance.

    `part` is fitted in each `driven` position, and `sets` are further changes, as for `--set`.
    """
    fits = [f"{position}={part}" for position in ("center", "front", "rear")] + ["throttle=linear"]
    plain = [
        "car.tyres=road",
        *(f"car.{axle}_{key}=1" for axle in ("front", "rear") for key in ("grip", "stiffness")),
    ]
    spec = CarUnderTest(
        "wrc", (flags_setup(fits, [*plain, *NO_LOSSES, *sets]),), shipped_only=True
    ).resolve_spec("tarmac")
    kept = ("engine", "throttle", "gearbox", *driven)
    return replace(
        spec, parts={position: configured for position, configured in spec.parts.items() if position in kept}
    )


@cache
def bmw() -> Any:
    """Return the parameters of the BMW 320i, which is vehicle 2 of commonroad-vehicle-models."""
    return parameters_vehicle2()


def our_bmw(stiffness: float = 1.0) -> CarSpec:
    """Return the BMW 320i as one of our cars, with its tyres' stiffness multiplied by `stiffness`.

    Our tyre's slope at zero slip, 2 x peak / peak_slip, is set to the reference's. No value is curve-fitted.
    """
    p = bmw()
    figures = {
        "mass_kg": p.m,
        "wheelbase_m": p.a + p.b,
        "front_weight": p.b / (p.a + p.b),
        "yaw_inertia_kg_m2": p.I_z,
        "cog_height_m": p.h_s,
        "track_m": (p.T_f + p.T_r) / 2,
        "wheel_radius_m": p.R_w,
        # The package has one wheel on each axle, and we have two.
        "wheel_inertia_kg_m2": p.I_y_w / 2,
        "length_m": p.l,
        "width_m": p.w,
    }
    for axle in ("front", "rear"):
        figures[f"{axle}_grip"] = p.tire.p_dy1 / TARMAC.peak
        figures[f"{axle}_stiffness"] = stiffness * -p.tire.p_ky1 / (2 * TARMAC.peak / TARMAC.peak_slip)
    return car(LAYOUTS["Rear drive"], *(f"car.{key}={value}" for key, value in figures.items()))


@cache
def their_yaw_rate(ramp_s: float, at_s: float) -> float:
    """Return the reference model's yaw rate in rad/s at time `at_s`, after steering for `ramp_s` seconds.

    The model is CommonRoad's single-track drift model, integrated by the midpoint rule.
    """
    p = bmw()
    state = init_std([0.0, 0.0, 0.0, ENTRY_SPEED, 0.0, 0.0, 0.0], p)
    for step in range(round(at_s / REFERENCE_DT)):
        steer_rate = STEER_RATE if step < round(ramp_s / REFERENCE_DT) else 0.0
        inputs = [steer_rate, 0.0]
        rates = vehicle_dynamics_std(list(state), inputs, p)
        rates = vehicle_dynamics_std(
            [x + REFERENCE_DT / 2 * r for x, r in zip(state, rates, strict=True)], inputs, p
        )
        state = [x + REFERENCE_DT * r for x, r in zip(state, rates, strict=True)]
    return float(state[5])


def our_yaw_rate(spec: CarSpec, ramp_s: float, at_s: float) -> float:
    """Return our car's yaw rate in rad/s at time `at_s`, after steering for `ramp_s` seconds.

    The car coasts with the clutch down. Each tick uses the steering angle of the middle of that tick.
    """
    rig = Rig(spec, open_ground("tarmac"))
    rig.car.place(0.0, 0.0, 0.0, ENTRY_SPEED)
    for _ in rig.ticks(at_s):
        angle = STEER_RATE * min(ramp_s, rig.time + DT / 2)
        rig.drive(Controls(steer=rig.steer_at(angle), clutch=1.0))
        assert abs(rig.car.steer_angle - angle) < 1e-9, "the steering limit got in the way"
    return rig.car.yaw_rate


def yaw_checks(stiffness: float = 1.0) -> Iterator[Check]:
    """Yield the checks of the BMW 320i's yaw rate, with our tyres' stiffness multiplied by `stiffness`."""
    for what, ramp_s, at_s, tolerance in YAW_CASES:
        ours = our_yaw_rate(our_bmw(stiffness), ramp_s, at_s)
        yield Check(
            f"BMW 320i yaw rate: {what[0].lower()}{what[1:]}",
            "rad/s",
            their_yaw_rate(ramp_s, at_s),
            ours,
            tolerance,
        )


def understeer_checks() -> Iterator[Check]:
    """Yield checks of the skidpad's understeer gradient against K = (m / L) (b / C_front - a / C_rear)."""
    for layout, driven in LAYOUTS.items():
        spec = car(driven, f"car.rear_stiffness={STIFFER_REAR}")
        body = spec.body
        slope = 2 * TARMAC.peak / TARMAC.peak_slip
        to_rear = body.wheelbase_m * body.front_weight
        to_front = body.wheelbase_m - to_rear
        weight = body.mass_kg * GRAVITY
        front_stiffness = slope * weight * body.front_weight
        rear_stiffness = STIFFER_REAR * slope * weight * (1 - body.front_weight)
        gradient = body.mass_kg / body.wheelbase_m * (to_rear / front_stiffness - to_front / rear_stiffness)
        skidpad = Experiment.of(
            "skidpad", CarUnderTest("wrc", shipped_only=True), {"radius_m": WIDE_CIRCLE_M}
        )
        _, figures = skidpad.manoeuvre.drive(spec, skidpad.ground(), skidpad.conditions)
        yield Check(
            f"Understeer gradient: {layout.lower()}",
            "°/g",
            degrees(gradient * GRAVITY),
            figures["understeer_deg_g"] or 0.0,
            0.05,
        )


def launch_checks() -> Iterator[Check]:
    """Yield checks of the peak acceleration as the throttle opens slowly, against the traction limit."""
    for layout, driven in LAYOUTS.items():
        spec = car(
            driven,
            "engine.torque_nm=[[0, 900], [9000, 900]]",
            "car.clutch_nm=2000",
            "gearbox.first_ratio=2",
            part="spool",
        )
        body = spec.body
        mu = TARMAC.peak
        length = body.wheelbase_m
        height = body.cog_height_m
        to_rear = body.wheelbase_m * body.front_weight
        limits: dict[tuple[str, ...], float] = {
            ("front",): to_rear / (length + mu * height),
            ("rear",): (length - to_rear) / (length - mu * height),
        }
        rig = Rig(spec, open_ground("tarmac"))
        rig.car.place(0.0, 0.0, 0.0, 8.0)
        rig.begin()
        for _ in rig.ticks(3.0):
            rig.drive(pedals(0.2 + rig.time / 3.0 * 0.8, 0.0))
        speed = rig.trace("speed")["speed"]
        window = round(0.1 / DT)
        best = float((speed[window:] - speed[:-window]).max()) / (window * DT) / GRAVITY
        yield Check(
            f"Traction-limited launch: {layout.lower()}", "g", mu * limits.get(driven, 1.0), best, 0.05
        )


GROUPS: tuple[Callable[[], Iterator[Check]], ...] = (yaw_checks, understeer_checks, launch_checks)


def table(checks: list[Check]) -> str:
    """Return the Markdown table of `checks`, followed by yaw checks on wrong tyres, which should fail."""
    rows = [(check, "Holds" if check.passes else "FAILS") for check in checks]
    for check in yaw_checks(stiffness=0.5):
        what = check.what.replace("BMW 320i yaw rate", "With half our tyre stiffness")
        rows.append((check._replace(what=what), "Holds" if check.passes else "Fails"))
    lines = ["| Check | Reference | Difflock | Error | Allowed | |", "|---|---|---|---|---|---|"]
    lines += [
        f"| {c.what} | {c.reference:.3f} {c.unit} | {c.ours:.3f} |"
        f" {round(100 * c.error, 1) + 0.0:+.1f}% | {c.tolerance:.0%} | {word} |"
        for c, word in rows
    ]
    return "\n".join(lines)


def page(checks: list[Check]) -> str:
    """Return the text of the validation page, with its table replaced by that of `checks`."""
    return re.sub(r"(?m)^\| Check .*(\n\|.*)*", lambda _: table(checks), PAGE.read_text(encoding="utf-8"))


def main() -> None:
    """Run every check, print the table and write it to the page. Exit with status 1 if any check fails."""
    make_output_safe()
    argparse.ArgumentParser(description=__doc__).parse_args()
    checks = [check for group in GROUPS for check in group()]
    print(table(checks))
    PAGE.write_text(page(checks), encoding="utf-8", newline="\n")
    raise SystemExit(0 if all(check.passes for check in checks) else 1)


if __name__ == "__main__":
    main()
