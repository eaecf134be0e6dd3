"""The window's main loop, with its garbage collection."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from time import perf_counter

import pygame

from racer.files.garbage_collector import collector_paused
from racer.files.hang_guard import WINDOW_LIMIT_S, stopping_hangs
from racer.game.app import App
from racer.game.frame_pacer import FramePacer
from racer.game.gfx.display import refresh_rate

NEW_OBJECTS = 250
"""The main loop collects garbage when objects created outnumber objects freed by more than this."""
OLDEST_EVERY = 1000
"""Generation 2 is collected once in this many collections."""


@contextmanager
def manual_collection() -> Iterator[Callable[[], None]]:
    """Turn automatic garbage collection off, and yield a function that collects instead.

    Python collects on whichever thread happens to allocate, such as an editor or plugin thread. That could
    free textures on that thread, but SDL's renderer may only be used on the thread that created it.
    """
    collections = count(1)

    def collect() -> None:
        # Objects that waited in generation 1 would be scanned twice, the second time in one long pause.
        gc.collect(2 if next(collections) % OLDEST_EVERY == 0 else 1)

    with collector_paused():
        yield collect


def run_window(app: App) -> None:
    """Handle events and draw frames until the last screen is closed."""
    with manual_collection() as collect_garbage, stopping_hangs(WINDOW_LIMIT_S):
        _main_loop(app, collect_garbage)


def _main_loop(app: App, collect_garbage: Callable[[], None]) -> None:
    pygame.key.stop_text_input()
    app.draw()
    # Everything loaded so far lives to the end, and scanning it for garbage would drop frames.
    gc.freeze()
    pacer = FramePacer(refresh_rate())
    chores = app.display.chores
    chores.deferred = True
    try:
        while not app.done:
            app.display.present()
            pacer.wait()
            for event in pygame.event.get():
                if event.type in (pygame.WINDOWDISPLAYCHANGED, pygame.WINDOWSIZECHANGED):
                    pacer.rate = refresh_rate()
                app.handle(event)
            now = perf_counter()
            app.update(pacer.frame_seconds())
            chores.note_update(perf_counter() - now)
            app.draw()
            app.ground.auto_quality.report(perf_counter() - now)
            if gc.get_count()[0] > NEW_OBJECTS:
                chores.add(collect_garbage)
            chores.run(now)
    finally:
        chores.deferred = False
        app.close(keep=0)
        app.save_pending()
        if app.ground.worker:
            app.ground.worker.close()
