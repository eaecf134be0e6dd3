"""The frame limit, garbage collection, and what SDL is asked for at the start."""

import gc
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pygame
import pytest
from pytest import approx

from racer.game import main_loop
from racer.game.app import Screen
from racer.game.main_loop import run_window

from support.game_harness import GameHarness, display


@pytest.mark.parametrize(
    ("work_s", "oversleep_s", "rate"), [(0.001, 0, 144), (0.002, 0.001, 144), (0.02, 0, 50)]
)
def test_frames_come_144_a_second_and_a_slow_one_does_not_wait(monkeypatch, work_s, oversleep_s, rate):
    spans = []
    monkeypatch.setattr(main_loop, "perf_counter", lambda: sum(spans))
    monkeypatch.setattr(main_loop, "sleep", lambda seconds: spans.append(seconds + oversleep_s))
    limiter = main_loop.FrameLimiter()
    for _ in range(200):
        spans.append(work_s)
        limiter.wait()
    assert 200 / sum(spans) == approx(rate, rel=0.002)


def test_a_texture_in_a_dead_cycle_is_freed_on_the_main_thread_while_another_allocates(monkeypatch):
    monkeypatch.setattr(gc, "freeze", lambda: None)
    app, freed_on, kept = GameHarness().app, [], []

    class Cycle:
        def __init__(self):
            self.picture, self.itself = app.display.picture(pygame.Surface((4, 4))), self

        def __del__(self):
            freed_on.append(threading.current_thread())

    class Busy(Screen):
        def update(self, seconds):
            app.done = len(kept) == 2
            Cycle()
            with ThreadPoolExecutor(1) as worker:
                worker.submit(lambda: kept.append([[] for _ in range(5000)])).result()

    app.open(Busy(app))
    run_window(app)
    assert set(freed_on) == {threading.main_thread()} and gc.isenabled()


def test_windows_is_asked_to_scale_the_window():
    assert os.environ["SDL_WINDOWS_DPI_SCALING"] == "1"


@pytest.mark.parametrize(("desktop", "maximized"), [((1280, 720), True), ((1920, 1080), False)])
def test_a_window_as_tall_as_the_scaled_desktop_is_maximized(monkeypatch, desktop, maximized):
    monkeypatch.setattr(display(), "_window", window := Mock())
    monkeypatch.setattr(pygame.display, "get_desktop_sizes", lambda: [desktop])
    display().arrange((1280, 720), fullscreen=False)
    assert window.maximize.called == maximized


def test_bluetooth_rumble_is_asked_for_only_once_it_is_chosen(monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    for expected in (None, "1"):
        game = GameHarness()
        monkeypatch.setattr(game.app.audio, "open", lambda: "")
        game.app.connect()
        assert [os.environ.get(f"SDL_JOYSTICK_HIDAPI_PS{n}_RUMBLE") for n in (4, 5)] == [expected] * 2
        game.choose("Settings", "Bluetooth rumble")
