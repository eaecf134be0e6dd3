"""Holds the simulation to another model and to closed forms, and rewrites docs/reference/validation.md."""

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
ENTRY_SPEED, STEER_RATE = 15.0, 0.15
REFERENCE_DT = 0.0002
YAW_CASES = (
    ("0.2 s into the ramp", 0.2, 0.2, 0.05),
    ("1.5 s, with 0.03 rad held", 0.2, 1.5, 0.03),
    ("After a 1 s ramp", 1.0, 1.0, 0.05),
)
"""What it is, how long the wheels turn for, when the yaw rate is read, and the tolerance."""
LAYOUTS = {
    "Front drive": ("front",),
    "Rear drive": ("rear",),
    "Four-wheel drive": ("center", "front", "rear"),
}
NO_LOSSES = ("car.drag_area_m2=0", "car.rolling_resistance=0")
STIFFER_REAR = 1.3
WIDE_CIRCLE_M = 100.0
"""The closed form has one wheel an axle. On a tight circle, two that are steered alike differ from it."""


class Check(NamedTuple):
    """One row of the table."""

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
    def holds(self) -> bool:
        """Whether it is within its tolerance."""
        return abs(self.error) <= self.tolerance


def car(driven: tuple[str, ...], *sets: str, part: str = "open") -> CarSpec:
    """A car on plain road tyres, with no drag or rolling resistance, and `part` in each `driven` position."""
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
    """Parameter set 2 of commonroad-vehicle-models."""
    return parameters_vehicle2()


def our_bmw(stiffness: float = 1.0) -> CarSpec:
    """The BMW as one of our cars.

    Our tyre's slope at no slip is 2 x peak / peak_slip, and is set to the package's. Nothing is fitted.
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
    """The yaw rate of the package's single-track drift model, by the midpoint rule."""
    p = bmw()
    state = init_std([0.0, 0.0, 0.0, ENTRY_SPEED, 0.0, 0.0, 0.0], p)
    for step in range(round(at_s / REFERENCE_DT)):
        inputs = [STEER_RATE * (step < round(ramp_s / REFERENCE_DT)), 0.0]
        rates = vehicle_dynamics_std(list(state), inputs, p)
        rates = vehicle_dynamics_std(
            [x + REFERENCE_DT / 2 * r for x, r in zip(state, rates, strict=True)], inputs, p
        )
        state = [x + REFERENCE_DT * r for x, r in zip(state, rates, strict=True)]
    return float(state[5])


def our_yaw_rate(spec: CarSpec, ramp_s: float, at_s: float) -> float:
    """Our car's yaw rate, coasting with the clutch down. Each tick has the ramp's angle at its middle."""
    rig = Rig(spec, open_ground("tarmac"))
    rig.car.place(0.0, 0.0, 0.0, ENTRY_SPEED)
    for _ in rig.ticks(at_s):
        angle = STEER_RATE * min(ramp_s, rig.time + DT / 2)
        rig.drive(Controls(steer=rig.steer_at(angle), clutch=1.0))
        assert abs(rig.car.steer_angle - angle) < 1e-9, "the steering limit got in the way"
    return rig.car.yaw_rate


def yaw_checks(stiffness: float = 1.0) -> Iterator[Check]:
    """The BMW 320i's yaw rate."""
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
    """K = (m / L) (b / C_front - a / C_rear), against what `racer lab run skidpad` reports."""
    for layout, driven in LAYOUTS.items():
        spec = car(driven, f"car.rear_stiffness={STIFFER_REAR}")
        body, slope = spec.body, 2 * TARMAC.peak / TARMAC.peak_slip
        to_rear = body.wheelbase_m * body.front_weight
        to_front, weight = body.wheelbase_m - to_rear, body.mass_kg * GRAVITY
        front, rear = (
            slope * weight * body.front_weight,
            STIFFER_REAR * slope * weight * (1 - body.front_weight),
        )
        gradient = body.mass_kg / body.wheelbase_m * (to_rear / front - to_front / rear)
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
    """The most that it accelerates while the throttle is opened slowly from a roll, until the wheels spin."""
    for layout, driven in LAYOUTS.items():
        spec = car(
            driven,
            "engine.torque_nm=[[0, 900], [9000, 900]]",
            "car.clutch_nm=2000",
            "gearbox.first_ratio=2",
            part="spool",
        )
        body, mu = spec.body, TARMAC.peak
        length, height, to_rear = body.wheelbase_m, body.cog_height_m, body.wheelbase_m * body.front_weight
        limits: dict[tuple[str, ...], float] = {
            ("front",): to_rear / (length + mu * height),
            ("rear",): (length - to_rear) / (length - mu * height),
        }
        rig = Rig(spec, open_ground("tarmac"))
        rig.car.place(0.0, 0.0, 0.0, 8.0)
        rig.begin()
        for _ in rig.ticks(3.0):
            rig.drive(pedals(0.2 + rig.time / 3.0 * 0.8, 0.0))
        speed, window = rig.trace("speed")["speed"], round(0.1 / DT)
        best = float((speed[window:] - speed[:-window]).max()) / (window * DT) / GRAVITY
        yield Check(
            f"Traction-limited launch: {layout.lower()}", "g", mu * limits.get(driven, 1.0), best, 0.05
        )


GROUPS: tuple[Callable[[], Iterator[Check]], ...] = (yaw_checks, understeer_checks, launch_checks)


def table(checks: list[Check]) -> str:
    """The Markdown table of the checks, with the one that must fail."""
    rows = [(check, "Holds" if check.holds else "FAILS") for check in checks]
    for check in yaw_checks(stiffness=0.5):
        what = check.what.replace("BMW 320i yaw rate", "With half our tyre stiffness")
        rows.append((check._replace(what=what), "Holds" if check.holds else "Fails"))
    lines = ["| Check | Reference | Difflock | Error | Allowed | |", "|---|---|---|---|---|---|"]
    lines += [
        f"| {c.what} | {c.reference:.3f} {c.unit} | {c.ours:.3f} |"
        f" {round(100 * c.error, 1) + 0.0:+.1f}% | {c.tolerance:.0%} | {word} |"
        for c, word in rows
    ]
    return "\n".join(lines)


def page(checks: list[Check]) -> str:
    """The page, with a fresh table."""
    return re.sub(r"(?m)^\| Check .*(\n\|.*)*", lambda _: table(checks), PAGE.read_text(encoding="utf-8"))


def main() -> None:
    """Run every check, print the table and write it."""
    make_output_safe()
    argparse.ArgumentParser(description=__doc__).parse_args()
    checks = [check for group in GROUPS for check in group()]
    print(table(checks))
    PAGE.write_text(page(checks), encoding="utf-8", newline="\n")
    raise SystemExit(not all(check.holds for check in checks))


if __name__ == "__main__":
    main()
