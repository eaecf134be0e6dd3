from itertools import pairwise
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from racer.testing import DT, fit

pedal = st.one_of(st.sampled_from([0.0, 0.2, 1.0]), st.floats(0, 1))
signals = st.fixed_dictionaries(
    dict.fromkeys(("throttle", "brake", "handbrake", "clutch"), pedal)
    | {"steer": st.floats(-1, 1), "speed": st.floats(-20, 70), "yaw_rate": st.floats(-3, 3)}
    | {"input_torque": st.floats(-2000, 2000), "slip_angle": st.floats(-1, 1), "accel_y": st.floats(-15, 15)}
)


@settings(max_examples=150)
@given(st.lists(signals, min_size=1, max_size=5), st.floats(0, 1), st.floats(0, 2))
def test_plain_it_gives_the_numbers_of_wrc_active(script, min_lock, contribution):
    params = {"min_lock": min_lock, "steering_contribution": contribution}
    mapped, wrc = fit("mapped_active", params, preset="plain"), fit("wrc_active", params)
    for step in script:
        ours, theirs = mapped.run(0, **step), wrc.run(0, **step)
        assert (ours.lock, ours.capacity_nm, ours.split) == approx(
            (theirs.lock, theirs.capacity_nm, theirs.split), abs=1e-9
        )
        assert ours.disconnect == theirs.disconnect


def travel(bench, steer, **held):
    """How far the lock moves in a second of noisy steering, after one to settle."""
    random = Random(1)
    locks = [
        bench.run(0, steer=steer + random.uniform(-0.15, 0.15), throttle=0.8, speed=10, **held).lock
        for _ in range(240)
    ]
    return sum(abs(b - a) for a, b in pairwise(locks[120:])), max(locks[120:]) - min(locks[120:])


def test_noisy_steering_does_not_make_it_flicker():
    assert travel(fit("mapped_active"), 0.0, yaw_rate=0.3) == (0, 0)
    assert travel(fit("mapped_active", preset="plain"), 0.0, yaw_rate=0.3)[0] > 2
    (moved, spread), (raw, _) = (travel(fit("mapped_active", preset=p), 0.5) for p in (None, "plain"))
    assert moved < raw / 15 and spread < 0.04


def test_lock_moves_at_the_actuators_rate_up_to_its_maximum_and_releases_at_once():
    bench = fit("mapped_active", {"actuator_rate": 2, "max_lock": 0.9})
    assert bench.run(12 * DT, throttle=1).lock == approx(0.5)
    assert bench.run(throttle=1).lock == approx(0.9)
    assert bench.run(0, throttle=1, handbrake=1).lock == 0


def test_a_slide_needs_slip_and_lateral_g_and_has_hysteresis():
    bench = fit("mapped_active")
    story = [(0.15, 6), (0.3, 1), (0.22, 6), (0.15, 6), (0.12, 6), (0.15, 6)]
    locks = [
        bench.run(throttle=1, steer=1, slip_angle=-slip, accel_y=lateral).lock for slip, lateral in story
    ]
    assert locks == approx([0.3, 0.3, 1, 1, 0.3, 0.3], abs=0.01)


def test_its_maps_are_curves():
    assert fit("mapped_active", {"throttle_map": [[0, 0], [0.5, 0.9], [1, 1]]}).run(
        throttle=0.25
    ).lock == approx(0.615)
