"""Measures the memory that the game uses over hours of racing."""

import gc
import sys
from itertools import cycle

from racer.catalog.catalog import Catalog, defaults
from racer.game.app import App
from racer.game.gfx.display import Display
from racer.game.race.race_screen import RaceScreen
from racer.game.screens.title_menu import Title
from racer.game.view.race_clock import MAX_FRAME_S
from racer.race.rules import Rules
from racer.session.race_config import RaceConfig
from tools.benches.process import in_new_process, peak_mb, resident_mb
from tools.benches.unseen_frames import show_frame
from tools.scripted_user import ScriptedUser

RUNS_S = (10.0, 40.0)
"""Race time in seconds of each run on a level. The race is restarted after each run."""
TOURS = 4
CARS = 12


def tour_levels() -> tuple[float, list[tuple[float, int]], float]:
    """Race on every level, `TOURS` times over, and return three measurements.

    They are the seconds raced, the (resident MB, Python objects) after each tour, and the peak MB.
    """
    catalog = Catalog(shipped_only=True)
    app = App(Display(visible=False), catalog)
    app.open(Title(app))
    gc.freeze()
    levels = app.catalog_cache.level_names(any_ground=False)
    raced_s = 0.0
    after_tours = []
    for count, name in zip(range(1, TOURS * len(levels) + 1), cycle(levels)):
        show_frame(app)
        config = RaceConfig(
            catalog=catalog,
            level=app.catalog_cache.usable_level(name),
            car=defaults().car,
            rules=Rules(9),
            opponents=CARS - 1,
            seed=count,
            rivals=app.catalog_cache.loadable_cars(),
        )
        screen = RaceScreen(app, config, autopilot=True)
        app.open(screen)
        for seconds in RUNS_S:
            while screen.race.time < seconds:
                show_frame(app, MAX_FRAME_S)
                raced_s += MAX_FRAME_S
            ScriptedUser(app).tap("backspace")
            if screen.race.time > 0:
                raise RuntimeError("the race did not restart")
        app.close()
        if count % len(levels) == 0:
            gc.collect()
            after_tours.append((resident_mb(), sys.getallocatedblocks()))
    return raced_s, after_tours, peak_mb()


def bench_memory() -> None:
    """Print the memory in use after each tour of the levels. Only the first tour should add any."""
    raced_s, after_tours, peak = in_new_process(tour_levels)
    for tour, (mb, blocks) in enumerate(after_tours, 1):
        print(f"memory, after tour {tour}: {mb:.0f} MB, {blocks} Python objects")
    print(f"memory, {raced_s / 60:.0f} minutes of racing: {peak:.0f} MB at most")
