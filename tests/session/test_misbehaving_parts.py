"""Parts in a race that set their signals, draw random numbers or stop in the debugger."""

import pickle
import subprocess
import sys
from copy import copy, deepcopy
from dataclasses import replace

import pytest

from racer.api import Signals
from racer.catalog.catalog import Catalog
from racer.catalog.setup_file import flags_setup
from racer.race.rules import FREE_DRIVE
from racer.replay.replay_file import save_replay
from racer.session.race_config import RaceConfig
from racer.testing import rerun
from racer.vehicle.parts.read_only_signals import read_only

from support.builders import level, ring, write_plugin

RING = level(route=ring(25.0))
NOISY = """return DiffCommand(lock=self.random.random(), capacity_nm=self.gain * abs(self.random.gauss(0, 1)))
    def reset(self): self.gain = self.random.uniform(10, 90)"""


def start(plugin, seed=0):
    setups = [flags_setup(["center=mine"])]
    return RaceConfig(
        catalog=Catalog([plugin]), level=RING, car="wrc", rules=FREE_DRIVE, setups=setups, seed=seed
    ).start()


def locks(session, ticks):
    return [(session.step(), session.race.player.vehicle.frame()["center.lock"])[1] for _ in range(ticks)]


@pytest.mark.parametrize("target", ["throttle", "wheels[0].slip", "channels['speed']"])
def test_only_the_part_that_sets_a_signal_is_at_fault(tmp_path, target):
    session = start(write_plugin(tmp_path, body=f"signals.{target} = 'text'"))
    locks(session, 9)
    (fault,) = session.race.faults
    assert (fault.part, fault.line) == ("mine", 6) and "read-only" in fault.message
    assert [position for position, host in session.race.player.vehicle.hosts.items() if host.failed] == [
        "center"
    ]


@pytest.mark.parametrize("copier", [copy, deepcopy, replace, lambda view: pickle.loads(pickle.dumps(view))])
def test_any_copy_of_the_signals_may_be_changed(copier):
    signals = Signals(speed=3.0, channels={"x": 1.0})
    own = copier(read_only(signals))
    own.speed += 1
    own.wheels[0].slip = own.hull.z = 9.0
    assert (own.speed, own.channels["x"]) == (4, 1) and signals == Signals(speed=3.0, channels={"x": 1.0})


def test_a_parts_draws_follow_the_seed_and_are_rewound_and_rerun(tmp_path):
    plugin = write_plugin(tmp_path, body=NOISY)
    session = start(plugin, seed=5)
    session.record()
    first = locks(session, 150)
    assert len(set(first)) == 150 and locks(start(plugin, 5), 9) == first[:9] != locks(start(plugin, 6), 9)
    save_replay(session.recorder.replay(), tmp_path / "a.replay")
    for begin in (None, 1.1):
        again = rerun(tmp_path / "a.replay", start=begin, plugin=plugin)
        assert (again.diverges, again.apart_m, again.notes) == (None, 0, [])
    state, later = session.save_state(), locks(session, 9)
    session.load_state(state)
    assert locks(session, 9) == later


def test_a_parts_own_attribute_named_random_is_rewound(tmp_path):
    body = """self.random += 0.001; return DiffCommand(lock=self.random, capacity_nm=0)
    def reset(self): self.random = 0.0"""
    session = start(write_plugin(tmp_path, body=body))
    locks(session, 9)
    state = session.save_state()
    later = locks(session, 9)
    session.load_state(state)
    assert locks(session, 9) == later
    assert len(set(later)) == 9


def test_quitting_pdb_quits_the_game(tmp_path):
    plugin = write_plugin(tmp_path, body="breakpoint(); return DiffCommand(lock=0, capacity_nm=0)")
    command = [
        sys.executable,
        "-m",
        "racer",
        "race",
        "--headless",
        f"--plugins={plugin}",
        "--fit=center=mine",
    ]
    done = subprocess.run(command, input="q\ny\n", capture_output=True, encoding="utf-8")
    assert (
        (done.returncode, done.stdout) == (130, "") and "(Pdb)" in done.stderr and "Quit:" not in done.stderr
    )
