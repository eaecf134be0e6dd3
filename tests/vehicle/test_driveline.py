"""The solver, held to closed forms."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from racer.api import DiffCommand, WheelSignals
from racer.vehicle.constants import DT
from racer.vehicle.driveline_solver import Driveline
from racer.vehicle.shipped_tyres import grips
from racer.vehicle.wheel import Wheel

from support.builders import VehicleRig, build, fixed_clutch, mean, plain, with_part

RADIUS, FINAL_DRIVE = 0.32, 4.1
ICE_SLIDE, TARMAC_PEAK, TARMAC_SLIDE = 0.07, 1.17, 0.76
EVEN = (
    "car.tyres=road",
    "car.rear_grip=1",
    "car.cog_height_m=0.1",
    "car.front_weight=0.5",
    "throttle=linear",
)
LOAD = 1350 * 9.81 / 4
LOW = ICE_SLIDE * LOAD
LEFT_ICE = [{"surface": "ice", "points": [[-20, 0], [20, 0], [20, 20], [-20, 20]]}]
FRONT_ICE = [{"surface": "ice", "points": [[0, -20], [20, -20], [20, 20], [0, 20]]}]


def pull(car, patches, wheels):
    """The settled pull of some wheels, with the body held and the engine flat out."""
    frames = VehicleRig(car, plain(patches=patches), held=True).run(4, throttle=1, manual=True)[-120:]
    return sum(mean(frames, f"{wheel}.force_x_n") for wheel in wheels)


def test_an_open_37_63_centre_delivers_37_63():
    frames = VehicleRig(build("center=open", "center.split=0.37"), speed=8).run(1, throttle=0.3, angle=0.1)[
        30:
    ]
    for frame in frames:
        assert frame["center.first_nm"] == approx(0.37 * frame["center.input_nm"], rel=0.01)
        assert frame["center.second_nm"] == approx(0.63 * frame["center.input_nm"], rel=0.01)
    # The wheels bear it out: what each axle's tyres push with, and what spins its wheels up.
    seconds = (len(frames) - 1) * DT
    front, rear = (
        sum(
            mean(frames[1:], f"{w}.force_x_n") * RADIUS
            + 1.3 * (frames[-1][f"{w}.speed"] - frames[0][f"{w}.speed"]) / RADIUS / seconds
            for w in axle
        )
        for axle in (("fl", "fr"), ("rl", "rr"))
    )
    assert front / (front + rear) == approx(0.37, rel=0.01)
    assert front + rear == approx(FINAL_DRIVE * mean(frames[1:], "center.input_nm"), rel=0.01)


@pytest.mark.parametrize(
    ("axle", "expected"),
    [
        (["rear=open"], 2 * LOW),
        (["rear=spool"], LOW + TARMAC_SLIDE * LOAD),
        (["rear.preload_nm=150", "rear.power_ramp=0", "rear.coast_ramp=0"], 2 * LOW + 2 * 150 / RADIUS),
        (["rear.preload_nm=900", "rear.power_ramp=0", "rear.coast_ramp=0"], LOW + TARMAC_SLIDE * LOAD),
        # A ramp r moves r of the input across: a bias ratio of (0.5 + r) / (0.5 - r).
        (["rear.preload_nm=0", "rear.power_ramp=0.25"], LOW + 3 * LOW),
        (["rear=torsen"], LOW + 3 * LOW),
        (["rear=torsen", "rear.bias_ratio=5"], LOW + 5 * LOW),
    ],
)
def test_pull_with_one_side_on_ice(axle, expected):
    car = build(*EVEN, "center=open", "center.split=0", *axle)
    assert pull(car, LEFT_ICE, ("rl", "rr")) == approx(expected, rel=0.05)


@pytest.mark.parametrize(
    ("centre", "expected"),
    [
        (["center=open", "center.split=0.37"], 2 * LOW / 0.37),
        (["center=open"], 2 * LOW / 0.5),
        (["center=spool"], 2 * LOW + 2 * TARMAC_SLIDE * LOAD),
        (
            ["center=clutch_lsd", "center.preload_nm=80", "center.power_ramp=0", "center.coast_ramp=0"],
            4 * LOW + 2 * 80 * FINAL_DRIVE / RADIUS,
        ),
    ],
)
def test_pull_with_one_axle_on_ice(centre, expected):
    assert pull(build(*EVEN, *centre), FRONT_ICE, ("fl", "fr", "rl", "rr")) == approx(expected, rel=0.05)


@pytest.mark.parametrize("surface", ["tarmac", "gravel", "ice"])
def test_a_clutch_within_its_capacity_holds_without_chatter(surface):
    rig = VehicleRig(with_part(build(), "center", fixed_clutch(900, split=0.2)), plain(surface), speed=10)
    frames = rig.run(2.5, throttle=0.06, angle=0.2, manual=True)[120:]
    assert max(abs(frame["center.slip"]) for frame in frames) < 0.01
    carried = [frame["center.clutch_nm"] for frame in frames]
    assert 1 < max(map(abs, carried)) < 900
    assert max(abs(a - 2 * b + c) for a, b, c in zip(carried, carried[1:], carried[2:], strict=False)) < 1


def test_a_slipping_clutch_carries_its_capacity_from_the_faster_output():
    rig = VehicleRig(with_part(build(*EVEN), "center", fixed_clutch(50)), plain(patches=FRONT_ICE), held=True)
    frame = rig.run(2, throttle=1, manual=True)[-1]
    assert frame["center.slip"] > 10 and not frame["center.holding"]
    assert frame["center.second_nm"] - frame["center.first_nm"] == approx(2 * 50)


def test_a_viscous_clutch_carries_damping_times_slip():
    car = with_part(build(*EVEN), "center", fixed_clutch(5000, damping_nm_s=0.4))
    frame = VehicleRig(car, plain(patches=FRONT_ICE), held=True).run(2, throttle=1, manual=True)[-1]
    assert frame["center.clutch_nm"] == approx(0.4 * frame["center.slip"], rel=0.001)
    assert frame["center.clutch_nm"] > 50


commands = st.builds(
    DiffCommand,
    lock=st.just(0.5),
    capacity_nm=st.one_of(st.just(0.0), st.floats(0, 500), st.just(1e5)),
    split=st.floats(0, 1),
    damping_nm_s=st.one_of(st.none(), st.floats(0, 1e4)),
    speed_ratio=st.floats(0.7, 1.4),
)
four = lambda values: st.tuples(values, values, values, values)  # noqa: E731


@given(
    st.lists(
        st.tuples(commands, commands, commands, st.floats(-4, 4), four(st.floats(0, 3000))),
        min_size=1,
        max_size=6,
    ),
    four(st.floats(-200, 200)),
    st.floats(0, 800),
)
def test_no_clutch_passes_its_capacity_or_adds_energy(settings, spins, engine_speed):
    wheels = tuple(Wheel(WheelSignals(), grips("tarmac")) for _ in spins)
    line = Driveline(wheels)
    line.engine_inertia, line.final_drive, line.engine_speed = 0.2, 4.0, engine_speed
    for wheel, spin in zip(wheels, spins, strict=True):
        wheel.free_spin = spin

    def energy():
        return 0.5 * (0.2 * line.engine_speed**2 + sum(wheel.free_spin**2 for wheel in wheels))

    for *diffs, line.ratio, brakes in settings:
        clutches = (line.center, line.front, line.rear)
        line.split, line.clutch_limit = diffs[0].split, 800 * DT
        for clutch, command in zip(clutches, diffs, strict=True):
            clutch.set(command, DT)
        for wheel, brake in zip(wheels, brakes, strict=True):
            wheel.brake_limit = brake * DT
        for _ in range(4):
            before = energy()
            line.solve(0.0, DT)
            line.commit(DT)
            for wheel in wheels:
                wheel.free_spin = wheel.solved_spin
                assert abs(wheel.brake_impulse) <= wheel.brake_limit
            assert energy() <= before * (1 + 1e-6) + 1e-3
            for clutch, command in zip(clutches, diffs, strict=True):
                assert abs(clutch.clutch_nm) <= command.capacity_nm * (1 + 1e-12) + 1e-300
