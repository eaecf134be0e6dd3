"""Measures the time that a frame takes with no GPU."""

import gc
from itertools import pairwise
from statistics import fmean, median, quantiles
from time import perf_counter

from racer.catalog.catalog import Catalog, defaults
from racer.catalog.setup_file import flags_setup
from racer.game.app import App
from racer.game.gfx.display import Display
from racer.game.race.race_screen import RaceScreen
from tools.benches.process import in_new_process
from tools.benches.ticks import endless_config

FRAME_S = 1 / 60
CARS = 12
USUAL_SIZE = (1280, 720)
LARGE_SIZE = (1920, 1080)
VARIANTS = ("all overlays", "split screen", "heading up")


def show_frame(app: App, seconds: float = FRAME_S) -> None:
    """Run a frame's ticks, bake tiles, draw, and present."""
    app.update(seconds)
    app.draw()
    app.display.present()


def time_frames(seconds: float, size: tuple[int, int], variant: str = "", level: str = "") -> list[float]:
    """Return the milliseconds taken by each frame of a race, leaving out the first frame.

    `size` is the window's, in pixels. `variant` is one of `VARIANTS`, or "" for the standard view.
    """
    catalog = Catalog()
    app = App(Display(size, visible=False), catalog)
    app.change_settings(camera="heading" if variant == "heading up" else "north")
    config = endless_config(catalog, CARS, defaults().car)
    if level:
        config.level = catalog.level(level)
    if variant == "split screen":
        config.opponents = CARS - 2
        config.other_players = [config.car]
    screen = RaceScreen(app, config, autopilot=True)
    app.open(screen)
    overlays = ["all"] if variant == "all overlays" else []
    screen.running.overlays.request(overlays, [], screen.run.hud.readings.frame)
    show_frame(app)
    gc.freeze()
    costs = []
    for _ in range(round(seconds / FRAME_S)):
        began = perf_counter()
        show_frame(app)
        costs.append((perf_counter() - began) * 1e3)
    return costs


def time_what_ifs(seconds: float) -> dict[str, list[float]]:
    """Return the milliseconds of each frame of a race: bare, with the rewind buffer, and with shadows too.

    The three copies of the race take turns, a frame at a time.
    """
    apps: dict[str, App] = {}
    for name in ("bare", "rewind buffer", "three shadows"):
        catalog = Catalog()
        app = App(Display(USUAL_SIZE, visible=False), catalog)
        apps[name] = app
        config = endless_config(catalog, CARS, defaults().car)
        # Setup B, the stock car, has a shadow only if the player's car differs from it.
        config.setups = [flags_setup(["throttle=linear"])]
        screen = RaceScreen(app, config, autopilot=True)
        app.open(screen)
        overlays = ["shadows"] if name == "three shadows" else []
        screen.running.overlays.request(overlays, [], screen.run.hud.readings.frame)
        if name == "bare":
            screen.run.session.history = None
        show_frame(app)
    assert len(screen.run.shadows.cars) == 3
    gc.freeze()
    costs: dict[str, list[float]] = {name: [] for name in apps}
    for _ in range(round(seconds / FRAME_S)):
        for name, app in apps.items():
            began = perf_counter()
            show_frame(app)
            costs[name].append((perf_counter() - began) * 1e3)
    return costs


def bench_what_ifs(seconds: float) -> None:
    """Print what the rewind buffer adds to a frame, and what three shadows add to that.

    Means are compared, not medians, since only some frames take a rewind snapshot.
    """
    for (_, before), (name, costs) in pairwise(in_new_process(time_what_ifs, seconds).items()):
        print(f"frame, {name}: mean {fmean(costs):.2f} ms, {fmean(costs) / fmean(before) - 1:+.1%}")


def _report(scene: str, costs: list[float]) -> None:
    slow = quantiles(costs, n=100)[-1]
    print(
        f"frame, {scene}: median {median(costs):.1f} ms, 99th percentile {slow:.1f}, worst {max(costs):.0f}"
    )


def bench_frames(seconds: float) -> None:
    """Print the frame times of each scene. Each run has a new process, with no ground baked."""
    scenes = [(USUAL_SIZE, "")] * 5
    scenes.append((LARGE_SIZE, ""))
    scenes += [(USUAL_SIZE, variant) for variant in VARIANTS]
    for size, variant in scenes:
        _report(f"{size[0]}x{size[1]} {variant}".strip(), in_new_process(time_frames, seconds, size, variant))


def bench_levels(seconds: float) -> None:
    """Print the frame times of a 12-car race at 1280x720 on every level that has a route."""
    catalog = Catalog()
    for level in catalog.levels:
        if catalog.level(level).route:
            _report(level, in_new_process(time_frames, seconds, USUAL_SIZE, level=level))
