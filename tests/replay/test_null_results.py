"""Loops and reruns warm a new part up, and say why a change made no difference."""

from math import sin

import pytest

from racer.api import Controls
from racer.catalog.catalog import Catalog
from racer.catalog.setup_file import flags_setup
from racer.race.rules import FREE_DRIVE
from racer.session.corner_loop import CornerLoop
from racer.session.race_config import RaceConfig
from racer.session.rerun import RerunRequest, rerun_replay

from support.builders import plain, write_plugin

SMOOTHED = """self.lock = getattr(self, "lock", 0.0)
        self.lock += (min(1.0, abs(signals.input_torque) / {scale}) - self.lock) * dt / 0.8
        return DiffCommand(lock=self.lock, capacity_nm=30 * self.lock)"""
BODIES = {
    "smooth": SMOOTHED.format(scale=3000),
    "twin": SMOOTHED.format(scale=3000),
    "other": SMOOTHED.format(scale=30000),
    "strong": "return DiffCommand(lock=1.0, capacity_nm=8000.0)",
    "stronger": "return DiffCommand(lock=1.0, capacity_nm=9000.0)",
    "weak": "return DiffCommand(lock=1.0, capacity_nm=5.0)",
}


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parts")
    return Catalog([write_plugin(folder, name, body) for name, body in BODIES.items()])


def config(parts, center):
    setups = [flags_setup([f"center={center}"])]
    return RaceConfig(catalog=parts, level=plain("gravel"), car="wrc", rules=FREE_DRIVE, setups=setups)


def driven(parts, center, throttle=0.7):
    session = config(parts, center).start()
    session.record()
    session.keep_history()
    for tick in range(360):
        session.step({0: Controls(throttle=throttle, steer=0.4 * sin(tick / 90))})
    return session


def rerun_with(parts, session, center, start=2.0):
    setups = [flags_setup([f"center={center}"] if center else [])]
    return rerun_replay(parts, session.recorder.replay(), RerunRequest(start, setups=setups))[0]


def loop_with(parts, session, center):
    history = session.history
    loop = CornerLoop(session, history.since(history.snapshot_before(240)))
    session.race.refit(session.race.player, config(parts, center).start().race.player.vehicle.spec)
    loop.step()
    while loop.result is None:
        loop.step()
    return loop


@pytest.mark.parametrize("start", [2.0, 2.3])
def test_a_rerun_warms_up_a_smoothed_part(parts, start):
    session = driven(parts, "smooth")
    twin = rerun_with(parts, session, "twin", start)
    assert twin.diverges is None and f"warmed up on the {start} s" in twin.notes[0]
    assert rerun_with(parts, session, "other", start).diverges.channel == "center.lock"


def test_a_smoothed_part_keeps_its_state_when_the_car_is_set_differently(parts):
    request = RerunRequest(2.3, setups=[flags_setup([], ["car.drag_area_m2=2"])])
    rerun = rerun_replay(parts, driven(parts, "smooth").recorder.replay(), request)[0]
    assert rerun.diverges.channel == "speed"


def test_a_loop_warms_up_a_smoothed_part_and_its_recording_reruns(parts):
    session = driven(parts, "smooth")
    loop = loop_with(parts, session, "twin")
    assert loop.result.apart_m == 0 and "same commands" in loop.result.no_difference
    for _ in range(60):
        loop.step()
    assert rerun_with(parts, session, None, None).diverges is None
    other = loop_with(parts, driven(parts, "smooth"), "other").result
    assert other.apart_m > 0 and not other.no_difference


@pytest.mark.parametrize(("throttle", "reason"), [(0.7, "held either way"), (0.0, "never asked to move")])
def test_a_capacity_that_did_not_matter_is_explained(parts, throttle, reason):
    session = driven(parts, "strong", throttle)
    assert reason in rerun_with(parts, session, "stronger").notes[-1]
    assert reason in loop_with(parts, session, "stronger").result.no_difference


def test_a_clutch_that_slipped_is_not_said_to_have_held(parts):
    session = driven(parts, "strong")
    assert not any("held" in note for note in rerun_with(parts, session, "weak").notes)
    assert not loop_with(parts, session, "weak").result.no_difference
