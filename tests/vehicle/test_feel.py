"""The differential shows in how the car moves, through the tyres alone."""

import pytest
from pytest import approx

from racer.api import LOCKED_NM
from racer.race.ai.driver import AiDriver

from support.builders import (
    ROUND_TYRES,
    VehicleRig,
    build,
    fixed_clutch,
    mean,
    plain,
    shipped_level,
    solo,
    with_part,
)

SURFACES = {"tarmac": (0.37, 250), "gravel": (0.48, 500)}


def hairpin_exit(car, surface):
    """The heading after half a second of coasting and one of half throttle, the road wheels at 0.2 rad."""
    rig = VehicleRig(car, plain(surface), speed=12)
    rig.run(0.5, angle=0.2)
    return rig.run(1, angle=0.2, throttle=0.5)[-1]["heading"]


@pytest.mark.parametrize("surface", SURFACES)
def test_lock_moves_the_heading_from_open_to_locked(surface):
    split, preload = SURFACES[surface]

    def heading(capacity):
        def update(signals):
            return fixed_clutch(capacity(preload + (1 - split) * abs(signals.input_torque)), split=split)(
                signals
            )

        return hairpin_exit(with_part(build(*ROUND_TYRES, surface=surface), "center", update), surface)

    free, locked = heading(lambda full: 0), heading(lambda full: LOCKED_NM)
    low, middle, high = (
        (heading(lambda full, k=k: k**4 * full) - free) / (locked - free) for k in (0.3, 0.5, 0.7)
    )
    assert abs(locked - free) > 0.03
    assert 0 < low < 0.4 and low < middle < high and high > 0.9


@pytest.mark.parametrize("surface", SURFACES)
def test_wrc_active_is_neither_open_nor_a_spool(surface):
    def heading(*changes):
        rig = VehicleRig(build(*ROUND_TYRES, *changes, surface=surface), plain(surface), speed=12)
        rig.run(0.5, angle=0.2)
        rig.run(0.5, angle=0.2, throttle=0.5)
        return rig.run(1, angle=0.2, throttle=1)[-1]["heading"]

    active = heading()
    assert abs(active - heading("center=open")) > 0.02
    assert abs(active - heading("center=spool")) > 0.02


@pytest.mark.parametrize("name", ["pine_hollow", "col_des_aigles"])
def test_its_clutch_both_slips_and_holds_in_a_lap(name):
    level = shipped_level(name)
    session = solo(level, AiDriver(), car=build(surface=level.main_surface))
    frames = []
    while not session.race.over:
        session.step()
        if session.race.ticks % 6 == 0:
            frames.append(session.race.frame(session.race.competitors[0]))
    assert 0.1 < mean(frames, "center.holding") < 0.9
    assert sum(abs(frame["center.slip"]) > 1 for frame in frames) > 0.1 * len(frames)


@pytest.mark.parametrize("car", ["wrc", "rally2"])
@pytest.mark.parametrize("surface", SURFACES)
def test_the_handbrake_locks_only_the_rear_while_the_front_pulls(car, surface):
    rig = VehicleRig(build(car=car, surface=surface), plain(surface), speed=12)
    rig.run(0.3, throttle=0.5)
    frame = rig.run(0.5, throttle=0.5, handbrake=1)[-1]
    assert (frame["rl.speed"], frame["rr.speed"], frame["center.second_nm"]) == approx((0, 0, 0), abs=0.01)
    assert min(frame["fl.speed"], frame["fr.speed"]) > frame["speed"] > 5
    assert min(frame["fl.force_x_n"], frame["fr.force_x_n"]) > 1000
