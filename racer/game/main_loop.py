"""The window's main loop, with its garbage collection."""

import gc
from time import perf_counter

import pygame

from racer.files.garbage_collector import collector_paused
from racer.files.hang_guard import WINDOW_LIMIT_S, stopping_hangs
from racer.game.app import App
from racer.game.frame_pacer import FramePacer
from racer.game.gfx.display import refresh_rate

FULL_EVERY_S = 60.0
"""Seconds between full collections while no race is on screen."""
FULL_IN_RACE_EVERY_S = 900.0
"""Seconds between full collections while a race is on screen. Each drops a few frames, and finds little."""


class GarbageCollection:
    """Collects garbage in the main loop's chores. Python's own collection must be turned off meanwhile.

    Python collects on whichever thread happens to allocate, such as an editor or plugin thread. That could
    free textures on that thread, but SDL's renderer may only be used on the thread that created it.
    """

    def __init__(self, app: App) -> None:
        self._app = app
        self._full_at_s = app.display.clock_s

    def collect(self) -> None:
        """Collect new objects, or all objects if that is due."""
        if self._is_full_due():
            self._full_at_s = self._app.display.clock_s
            gc.collect()
        else:
            # Objects that waited in generation 1 would be scanned twice, the second time in one long pause.
            gc.collect(1)

    def _is_full_due(self) -> bool:
        waited_s = self._app.display.clock_s - self._full_at_s
        if waited_s <= FULL_EVERY_S:
            return False
        screens = self._app.screens
        is_racing = bool(screens and screens[-1].cars_in_view)
        return waited_s > FULL_IN_RACE_EVERY_S or not is_racing


def run_window(app: App) -> None:
    """Handle events and draw frames until the last screen is closed."""
    with collector_paused(), stopping_hangs(WINDOW_LIMIT_S):
        _main_loop(app)


def _main_loop(app: App) -> None:
    pygame.key.stop_text_input()
    app.draw()
    # Everything loaded so far lives to the end, and scanning it for garbage would drop frames.
    gc.freeze()
    pacer = FramePacer(refresh_rate())
    chores = app.display.chores
    chores.deferred = True
    garbage = GarbageCollection(app)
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
            app.draw()
            app.ground.auto_quality.report(perf_counter() - now)
            # A larger collection would fit in few frames, and grow while it waited.
            chores.add(garbage.collect)
            chores.run(now)
    finally:
        chores.deferred = False
        app.close(keep=0)
        app.save_pending()
        app.audio.close()
        if app.ground.worker:
            app.ground.worker.close()
