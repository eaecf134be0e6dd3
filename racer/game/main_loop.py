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
"""The main loop collects garbage when objects created outnumber objects freed by more than this."""
OLDER_EVERY = 12
"""How rarely the main loop collects the older generations of Python's garbage collector.

Generation 1 is collected once in this many collections, and generation 2 is this many times rarer again.
"""


class FrameLimiter:
    """A timer that limits the frame rate to `MAX_FRAMES_PER_S`, with the frames evenly spaced.

    pygame's `Clock` is not used because it waits in whole milliseconds, so asking it for 144 frames a second
    gives about 160.
    """

    def __init__(self) -> None:
        self._due = perf_counter()

    def wait(self) -> None:
        """Sleep until the next frame is due.

        If a sleep lasts too long, the next one is shortened to make up for it. Time lost to a slow frame is
        not made up.
        """
        now = perf_counter()
        self._due = max(self._due + 1 / MAX_FRAMES_PER_S, now)
        sleep(self._due - now)


@contextmanager
def manual_collection() -> Iterator[Callable[[], None]]:
    """Turn automatic garbage collection off, and yield a function to call in each frame instead.

    Python collects on whichever thread happens to allocate, such as an editor or plugin thread. That could
    free textures on that thread, but SDL's renderer may only be used on the thread that created it.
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
