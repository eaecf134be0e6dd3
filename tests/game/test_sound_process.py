"""The real sound process, with SDL writing what it plays to a file."""

import os
import pickle
import sys
from functools import partial
from itertools import count

import numpy as np
import pytest

from racer.game.render.helper_process import start_helper
from racer.game.sound.sound_process import serve

from support.game_harness import RaceHarness
from support.waiting import PATIENCE_S, wait_until


@pytest.fixture
def game():
    game = RaceHarness()
    yield game
    game.app.audio.close()


def test_the_sound_card_is_fed(game, monkeypatch, capsys, tmp_path):
    played = tmp_path / "played.raw"
    played.touch()
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(played))

    def has_played(size):
        game.app.update(0.01)
        return played.stat().st_size > size

    def is_heard(sizes):
        # Windows lets the file be read only once it is closed. A busy machine may need a longer try.
        game.app.connect()
        wait_until(partial(has_played, next(sizes)))
        game.app.audio.close()
        return np.abs(np.fromfile(played, np.int16)).max() > 300

    wait_until(partial(is_heard, count(2**18, 2**19)))
    assert not capsys.readouterr().err and not game.app.toasts.messages


@pytest.mark.parametrize(
    ("driver", "cause"), [("no-such-device", "no audio device"), ("dummy", "stopped unexpectedly")]
)
def test_the_game_says_once_why_it_is_silent(game, monkeypatch, capsys, driver, cause):
    monkeypatch.setenv("SDL_AUDIODRIVER", driver)
    game.app.connect()
    if driver == "dummy":
        game.app.audio._link._process.kill()

    def has_said():
        game.app.update(0.01)
        return game.app.toasts.messages

    wait_until(has_said)
    game.hold(0.2, "UP")
    game.app.audio.blip("move")
    assert capsys.readouterr().err.count(cause) == len(game.app.toasts.messages) == 1


def test_the_process_ends_when_the_game_does(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    with start_helper(serve, can_wait=False) as process:
        process.stdin.close()
        assert process.wait(timeout=PATIENCE_S) == 0


def test_a_fault_ends_the_process_without_a_crash(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    with start_helper(serve, can_wait=False) as process:
        pickle.dump(b"not a message", process.stdin)
        process.stdin.flush()
        assert process.wait(timeout=PATIENCE_S) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="cores are chosen only on Linux")
def test_a_helper_leaves_the_game_a_core_of_its_own(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    cores = os.sched_getaffinity(0)
    with start_helper(serve, can_wait=False) as process:
        shared = os.sched_getaffinity(process.pid)
    assert shared <= cores == os.sched_getaffinity(0) and len(shared) == max(1, len(cores) - 1)
