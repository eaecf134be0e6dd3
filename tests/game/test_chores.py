"""Chores wait for a frame with time to spare, but never for long."""

import pytest

from racer.game.gfx import chores as module
from racer.game.gfx.chores import MAX_WAIT_FRAMES, Chores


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

    def chore(self, name, steps=1):
        def step():
            self.now += 0.001
            self.done.append(name)
            return self.done.count(name) < steps

        return step


@pytest.fixture
def loop(monkeypatch):
    loop = Loop()
    monkeypatch.setattr(module, "perf_counter", lambda: loop.now)
    return loop


def test_with_no_main_loop_a_chore_is_finished_at_once(loop):
    Chores().add(loop.chore("a", steps=3))
    assert loop.done == ["a"] * 3


def test_chores_take_turns_in_the_time_that_a_light_frame_leaves(loop):
    first = loop.chore("a", steps=9)
    for _ in range(10):
        loop.frame(6)
    for chore in (first, first, loop.chore("b", steps=9)):
        loop.chores.add(chore)
    loop.frame(3.5)
    assert loop.done == ["a", "b", "a"]
    loop.frame(9)
    assert len(loop.done) == 3


def test_chores_are_still_done_when_every_frame_is_slower_than_the_last(loop):
    loop.chores.add(loop.chore("a", steps=99))
    for number in range(5 * (MAX_WAIT_FRAMES + 1)):
        loop.frame(20 + number)
    assert len(loop.done) == 5
