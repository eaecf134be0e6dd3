"""The window's main loop, with its frame limit and garbage collection."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from time import perf_counter, sleep

import pygame

from racer.files.hang_guard import WINDOW_LIMIT_S, stopping_hangs
from racer.game.app import App

MAX_FRAMES_PER_S = 144
"""The main loop's own limit on the frame rate, since vsync does not always wait."""
NEW_OBJECTS = 2000
"""Garbage is collected once this many more objects have been created than freed."""
OLDER_EVERY = 12
"""Each garbage generation is collected once in this many collections of the younger one."""


class FrameLimiter:
    """A timer that spaces frames evenly. pygame's `Clock` waits whole milliseconds, so its 144 Hz is 160."""

    def __init__(self) -> None:
        self._due = perf_counter()

    def wait(self) -> None:
        """Sleep until the next frame is due. Oversleeping shortens the next wait; a slow frame does not."""
        now = perf_counter()
        self._due = max(self._due + 1 / MAX_FRAMES_PER_S, now)
        sleep(self._due - now)


@contextmanager
def manual_collection() -> Iterator[Callable[[], None]]:
    """Turn automatic garbage collection off, and yield a function to call in each frame instead.

    Python collects on whichever thread happens to allocate, such as the editor's worker or a plugin's own.
    That would free textures there, and SDL's renderer may only be used on the thread that made it.
    """
    collections = count(1)

    def collect_if_due() -> None:
        if gc.get_count()[0] <= NEW_OBJECTS:
            return
        number = next(collections)
        if number % OLDER_EVERY**2 == 0:
            gc.collect(2)
        elif number % OLDER_EVERY == 0:
            gc.collect(1)
        else:
            gc.collect(0)

    gc.disable()
    try:
        yield collect_if_due
    finally:
        gc.enable()


def run_window(app: App) -> None:
    """Handle events and draw frames until the last screen is closed."""
    with manual_collection() as collect_garbage, stopping_hangs(WINDOW_LIMIT_S):
        _main_loop(app, collect_garbage)


def _main_loop(app: App, collect_garbage: Callable[[], None]) -> None:
    limiter = FrameLimiter()
    pygame.key.stop_text_input()
    app.draw()
    # Everything loaded so far lives to the end, and scanning it for garbage would drop frames.
    gc.freeze()
    before = perf_counter()
    try:
        while not app.done:
            app.display.present()
            collect_garbage()
            limiter.wait()
            for event in pygame.event.get():
                app.handle(event)
            now = perf_counter()
            app.update(now - before)
            before = now
            app.draw()
            app.ground.auto_quality.report(perf_counter() - now)
    finally:
        app.close(keep=0)
        app.save_pending()
