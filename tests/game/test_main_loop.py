"""The frame limit, garbage collection, and what SDL is asked for at the start."""

import gc
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from math import ceil
from random import Random
from unittest.mock import Mock

import pygame
import pytest
from pytest import approx

from racer.game import frame_pacer
from racer.game.app import Screen
from racer.game.main_loop import GarbageCollection, run_window

from support.game_harness import GameHarness, RaceHarness, display


def paced(monkeypatch, rate, work_s, true_rate=None, frames=600):
    """Return each frame's real and shown seconds. With `true_rate`, presenting waits for a display."""
    random = Random(1)
    spans = [0.0]
    clock = [0.0]

    def pass_time(seconds):
        clock[0] += seconds

    monkeypatch.setattr(frame_pacer, "perf_counter", lambda: clock[0])
    monkeypatch.setattr(frame_pacer, "sleep", lambda seconds: pass_time(seconds + random.uniform(0, 0.0003)))
    pacer = frame_pacer.FramePacer(rate)
    shown = []
    for _ in range(frames):
        pass_time(work_s * random.uniform(0.5, 1.5))
        if true_rate:
            clock[0] = ceil(clock[0] * true_rate) / true_rate + random.uniform(0, 0.0003)
        pacer.wait()
        shown.append(pacer.frame_seconds())
        spans.append(clock[0])
    return [b - a for a, b in pairwise(spans)], shown


@pytest.mark.parametrize(
    ("rate", "true_rate"),
    [
        *((rate, true_rate) for rate in (60, 120, 144, 240) for true_rate in (None, rate)),
        (0, None),
        (59, 59.94),
        (144, 60),
    ],
)
def test_frames_come_evenly_at_the_displays_rate(monkeypatch, rate, true_rate):
    real, shown = paced(monkeypatch, rate, 0.002, true_rate)
    period = 1 / (true_rate or rate or 60)
    assert sum(real) == approx(600 * period, rel=0.005) and sum(shown) == approx(sum(real), abs=period / 2)
    assert shown[30:] == approx([period] * 570, rel=0.04)


def test_slow_frames_do_not_wait_and_lose_no_time(monkeypatch):
    real, shown = paced(monkeypatch, 144, 0.02)
    assert sum(real) == approx(600 * 0.02, rel=0.03) and sum(shown) == approx(sum(real), abs=0.02)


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
            # A collection is a chore, which may be put off for some frames.
            app.done = bool(freed_on) or len(kept) == 300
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
        monkeypatch.setattr(game.app.audio, "open", lambda: None)
        game.app.connect()
        assert [os.environ.get(f"SDL_JOYSTICK_HIDAPI_PS{n}_RUMBLE") for n in (4, 5)] == [expected] * 2
        game.choose("Settings", "Bluetooth rumble")


@pytest.mark.parametrize(
    ("racing", "waited_s", "is_full"),
    [(False, 59, False), (False, 61, True), (True, 800, False), (True, 901, True)],
)
def test_a_full_collection_seldom_interrupts_a_race(monkeypatch, racing, waited_s, is_full):
    app = RaceHarness().app if racing else GameHarness().app
    garbage = GarbageCollection(app)
    generations = []
    monkeypatch.setattr(gc, "collect", lambda generation=2: generations.append(generation))
    monkeypatch.setattr(app.display, "clock_s", app.display.clock_s + waited_s)
    garbage.collect()
    garbage.collect()
    assert generations == [2 if is_full else 1, 1]
