"""The memory that hours of racing take."""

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
from tools.benches.frames import CARS, show_frame
from tools.benches.process import afresh, held_mb, peak_mb
from tools.scripted_user import ScriptedUser

RUNS_S = (10.0, 40.0)
"""Each race is restarted after the first of these, and left after the second."""
TOURS = 4


def tour_levels() -> tuple[float, list[tuple[float, int]], float]:
    """Race on every level, over and over. Gives the race time, what each tour ends with, and the peak."""
    catalog = Catalog(shipped_only=True)
    app = App(Display(visible=False), catalog)
    app.open(Title(app))
    gc.freeze()
    levels, raced_s, held = app.catalog_cache.level_names(any_ground=False), 0.0, []
    for count, name in zip(range(1, TOURS * len(levels) + 1), cycle(levels)):
        show_frame(app)
        level, rivals = app.catalog_cache.usable_level(name), app.catalog_cache.loadable_cars()
        config = RaceConfig(
            catalog=catalog,
            level=level,
            car=defaults().car,
            rules=Rules(9),
            opponents=CARS - 1,
            seed=count,
            rivals=rivals,
        )
        app.open(screen := RaceScreen(app, config, autopilot=True))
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
            held.append((held_mb(), sys.getallocatedblocks()))
    return raced_s, held, peak_mb()


def bench_memory() -> None:
    """The first tour fills the caches, and the rest should add nothing."""
    raced_s, held, peak = afresh(tour_levels)
    for tour, (mb, blocks) in enumerate(held, 1):
        print(f"memory, after tour {tour}: {mb:.0f} MB, {blocks} Python objects")
    print(f"memory, {raced_s / 60:.0f} minutes of racing: {peak:.0f} MB at most")
