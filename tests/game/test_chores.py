"""Chores wait for a frame with time to spare, but never for long."""

import pytest

from racer.api import Frame
from racer.game.gfx import chores as module
from racer.game.gfx.chores import Chores
from racer.game.hud.figure_clock import INTERVAL_S, MAX_DELAY_S, STAGES, FigureClock, TextStage


class Loop:
    """A main loop on a clock that moves only when it is told to."""

    def __init__(self):
        self.now = 0.0
        self.done = []
        self.chores = Chores()
        self.chores.deferred = True

    def frame(self, milliseconds):
        began = self.now
        self.now += milliseconds / 1000
        self.chores.run(began)

    def chore(self, name, steps=1, milliseconds=1):
        def step():
            self.now += milliseconds / 1000
            self.done.append(name)
            return self.done.count(name) < steps

        step.__qualname__ = name
        return step

    def settle(self, milliseconds):
        for _ in range(module.FRAMES_JUDGED):
            self.chores.note_update(0.002)
            self.frame(milliseconds)


@pytest.fixture
def loop(monkeypatch):
    loop = Loop()
    monkeypatch.setattr(module, "perf_counter", lambda: loop.now)
    return loop


def test_with_no_main_loop_a_chore_is_finished_at_once(loop):
    Chores().add(loop.chore("a", steps=3))
    assert loop.done == ["a"] * 3


def test_chores_take_turns_in_the_time_that_a_light_frame_leaves(loop):
    loop.settle(6)
    first = loop.chore("a", steps=9)
    for chore in (first, first, loop.chore("b", steps=9)):
        loop.chores.add(chore)
    loop.frame(3.5)
    assert loop.done == ["a", "b", "a"]
    loop.frame(9)
    assert len(loop.done) == 3


def test_a_chore_that_is_known_to_be_long_lets_a_short_one_pass(loop):
    loop.settle(6)
    loop.chores.add(loop.chore("long", steps=2, milliseconds=2))
    loop.frame(6)
    loop.chores.add(loop.chore("short", milliseconds=0.1))
    loop.frame(6)
    assert loop.done == ["long", "short"]
    loop.frame(4)
    assert loop.done == ["long", "short", "long"]


@pytest.mark.parametrize("milliseconds", [5, 50])
def test_a_chore_that_fits_in_no_frame_is_still_done_within_half_a_second(loop, milliseconds):
    loop.settle(3)
    loop.chores.add(loop.chore("a", steps=2, milliseconds=milliseconds))
    for _ in range(30):
        loop.frame(3)
    assert loop.done == ["a", "a"]


def test_chores_are_still_done_when_every_frame_is_slower_than_the_last(loop):
    loop.chores.add(loop.chore("a", steps=99))
    for number in range(100):
        loop.frame(20 + number)
    assert len(loop.done) >= 10


def test_only_one_caller_can_claim_a_frame_and_only_after_a_light_update(loop):
    loop.settle(6)
    loop.chores.note_update(0.003)
    assert not loop.chores.claim_frame()
    loop.chores.note_update(0.001)
    assert loop.chores.claim_frame()
    assert not loop.chores.claim_frame()


@pytest.mark.parametrize(("has_room", "wait_s"), [(True, INTERVAL_S), (False, INTERVAL_S + MAX_DELAY_S)])
def test_new_figures_wait_briefly_for_a_frame_with_room(has_room, wait_s):
    clock = FigureClock()
    renewed = []
    for step in range(1000):
        now = step / 1000
        clock.observe(Frame({"time": now - 0.001}), Frame({"time": now}), now)
        if clock.take(now, lambda: has_room):
            renewed.append(now)
    assert renewed[:3] == pytest.approx([0, wait_s, 2 * wait_s], abs=0.003)


def test_a_gear_that_changes_in_every_frame_does_not_hold_the_old_figures_on_screen():
    clock = FigureClock()
    stages = []
    for step in range(20):
        clock.observe(Frame({"time": 1.0, "gear": step}), Frame({"time": 1.0, "gear": step + 1}), step / 60)
        assert clock.take(step / 60, lambda: True, stages=STAGES)
        stages.append(clock.stage)
    assert stages == [TextStage.SHOWN, TextStage.WORDING] * 10


def test_a_long_update_makes_a_frame_heavy_but_never_two_in_a_row(loop):
    loop.settle(6)
    heavy = []
    for milliseconds in (2.2, 3, 3, 3, 2, 2):
        loop.chores.note_update(milliseconds / 1000)
        heavy.append(loop.chores.is_heavy)
    assert heavy == [False, True, False, True, False, False]


def test_only_the_longer_updates_are_heavy_once_the_whole_machine_has_slowed_down(loop):
    loop.settle(6)
    for _ in range(module.UPDATES_JUDGED):
        loop.chores.note_update(0.004)
    heavy = []
    for milliseconds in (4, 4, 6, 4, 4, 6):
        loop.chores.note_update(milliseconds / 1000)
        heavy.append(loop.chores.is_heavy)
    assert heavy == [False, False, True, False, False, True]


def test_with_no_main_loop_no_frame_is_heavy():
    chores = Chores()
    for seconds in (0.002, 0.002, 1):
        chores.note_update(seconds)
    assert not chores.is_heavy
