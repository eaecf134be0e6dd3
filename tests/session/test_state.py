"""A race's whole state can be saved, and restored in place."""

import math
import pickle
from random import Random

import pytest

from racer.api import Controls
from racer.race.rules import Rules
from racer.session.race_config import RaceConfig
from racer.sim import Simulation
from racer.vehicle.state_saving import state_hash

from support.builders import build, catalog, shipped_level, write_plugin


def script(sim, seed, steps=40):
    """Rough driving that stays clear of the barriers. Returns each frame's channels and labels."""
    dice, seen = Random(seed), []
    for _ in range(steps):
        controls = Controls(
            throttle=dice.random(),
            brake=0.3 * (dice.random() < 0.2),
            steer=dice.uniform(-0.3, 0.3),
            handbrake=float(dice.random() < 0.1),
            dial=dice.randint(-1, 1),
        )
        frame = sim.step(controls, 5)
        seen.append((dict(frame), dict(frame.labels), frame.rays, frame.forces))
    return seen


@pytest.mark.slow
@pytest.mark.parametrize("car", catalog().cars)
def test_a_run_from_a_loaded_state_is_the_same_run(car):
    sim = Simulation(car=car, level="proving_ground", laps=None, speed=8, assists="arcade")
    script(sim, 1)
    state, frame, digest = sim.save_state(), sim.frame, sim.state_hash()
    first = script(sim, 2), sim.state_hash()
    for _ in range(2):
        sim.step(Controls(rescue=True, reverse=True, throttle=1, manual=True, shift=-1), 90)
        sim.load_state(state)
        assert (sim.state_hash(), dict(sim.frame), sim.frame.labels) == (digest, dict(frame), frame.labels)
        assert (script(sim, 2), sim.state_hash()) == first


@pytest.mark.long
def test_a_field_repeats_through_its_jokers_and_finishes():
    sim = Simulation(level="thunder_bowl", car="rx", opponents=3, seed=3)
    states, hashes = [], []
    while not sim.finished:
        states.append(sim.save_state())
        sim.step(ticks=451)
        hashes.append(sim.state_hash())
    for state, digest in reversed(list(zip(states, hashes, strict=True))):
        sim.load_state(state)
        assert not sim.finished
        sim.step(ticks=451)
        assert sim.state_hash() == digest


def test_a_state_pickles_and_loads_into_a_new_simulation():
    one, other = (Simulation(opponents=2, seed=5) for _ in range(2))
    one.step(ticks=301)
    other.load_state(pickle.loads(pickle.dumps(one.save_state())))
    assert dict(one.step(ticks=200)) == dict(other.step(ticks=200)) and one.state_hash() == other.state_hash()


PART = """from collections import deque
from random import Random

import numpy

from racer.api import *


class Filter:
    def __init__(self, owner):
        self.owner, self.value = owner, 0.0


class Mine(Differential):
    __slots__ = ("ticks",)

    def reset(self):
        self.ticks, self.dice, self.history = 0, Random(1), deque(maxlen=9)
        self.weights, self.filter, self.law = numpy.zeros(3), Filter(self), self.lock
        self.seen = self.alias = []
        self.gears = {"n"}

    def lock(self):
        return clamp(self.filter.value + self.weights.mean() + sum(self.history) / 90 + len(self.alias) / 1e4)

    def update(self, signals, dt):
        assert self.filter.owner is self and getattr(self, "signals", signals) is signals
        self.signals, self.ticks = signals, self.ticks + 1
        self.seen.append(1)
        self.gears.add(str(signals.gear))
        self.history.append(self.dice.random())
        self.weights[self.ticks % 3] += 0.001 * signals.channels["throttle"]
        self.filter.value += (signals.steer - self.filter.value) * dt
        if self.ticks > 150:
            self.late = getattr(self, "late", 0) + 1
        return DiffCommand(lock=self.law(), capacity_nm=300 * self.law() + getattr(self, "late", 0))
"""


def with_part(tmp_path, body="", source=None):
    folder = write_plugin(tmp_path, body=body)
    if source:
        (folder / "diff.py").write_text(source, encoding="utf-8")
    return Simulation(level="proving_ground", laps=None, plugins=[folder], fit=["center=mine"])


def test_a_third_party_part_is_restored_with_no_code_of_its_own(tmp_path):
    sim, twin = with_part(tmp_path, source=PART), with_part(tmp_path, source=PART)
    script(sim, 1, 20), script(twin, 1, 20)
    state = sim.save_state()
    first = script(sim, 2), sim.state_hash()
    sim.load_state(state)
    assert (script(sim, 2), sim.state_hash()) == first == (script(twin, 2), twin.state_hash())
    assert sim.faults == []


def test_the_hash_covers_what_a_part_keeps_to_itself(tmp_path):
    body = "self.secret = [{{{}}}]; return DiffCommand(lock=0, capacity_nm=0)"
    sims = [with_part(tmp_path / str(n), body.format(secret)) for n, secret in enumerate((1, 1, 2))]
    for sim in sims:
        sim.step(ticks=3)
    assert sims[0].state_hash() == sims[1].state_hash() != sims[2].state_hash()


def test_a_part_that_cannot_be_copied_is_reset_and_says_so_once(tmp_path):
    sim = with_part(tmp_path, "self.numbers = (n for n in [1]); return DiffCommand(lock=0.5, capacity_nm=9)")
    sim.step(ticks=5)
    state = sim.save_state()
    assert sim.state_hash() and sim.faults == []
    for _ in range(3):
        sim.load_state(state)
        assert sim.step()["center.lock"] == 0.5
    [fault] = sim.faults
    assert fault.part == "mine" and "cannot be copied" in fault.message


def test_loading_goes_back_and_forward_across_a_fault(tmp_path):
    sim = with_part(tmp_path, "return DiffCommand(lock=0.5, capacity_nm=1 / (signals.brake < 1))")
    sim.step(Controls(throttle=1), 30)
    before = sim.save_state()
    assert sim.step(Controls(brake=1))["center.lock"] == 0
    after = sim.save_state()
    for state, lock in ((before, 0.5), (after, 0), (before, 0.5)):
        sim.load_state(state)
        assert sim.step(Controls(throttle=1))["center.lock"] == lock


def test_a_state_keeps_the_motion_but_not_the_setup():
    session = RaceConfig(
        catalog=catalog(), level=shipped_level("pine_hollow"), car="wrc", rules=Rules(1, 0)
    ).start()
    race = session.race
    for _ in range(300):
        session.step()
    state, before = session.save_state(), race.frame(race.player)
    race.refit(race.player, build("center=spool", surface="gravel"))
    session.step()
    session.load_state(state)
    assert race.frame(race.player)["x"] == before["x"]
    session.step()
    after = race.frame(race.player)
    assert (after.parts["center"].id, after["center.lock"], after["gear"]) == ("spool", 1, before["gear"])


def test_the_hash_tells_every_number_of_a_state_apart():
    state = (
        RaceConfig(catalog=catalog(), level=shipped_level("pine_hollow"), car="wrc", rules=Rules(1))
        .start()
        .save_state()
    )
    vehicle = state["race"]["children"][0]["vehicle"]
    digests = {state_hash(state)}
    for name in ("pitch", "roll", "climb", "pitch_rate"):
        vehicle[name] = math.nextafter(vehicle[name], 9)
        digests.add(state_hash(state))
    assert len(digests) == 5
