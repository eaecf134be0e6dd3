"""The cost of a frame, with no GPU."""

import gc
from itertools import pairwise
from statistics import fmean, median, quantiles
from time import perf_counter

from racer.catalog.catalog import Catalog, defaults
from racer.catalog.setup_file import flags_setup
from racer.game.app import App
from racer.game.gfx.display import Display
from racer.game.race.race_screen import RaceScreen
from tools.benches.process import afresh
from tools.benches.ticks import endless_config

FRAME_S = 1 / 60
CARS = 12
USUAL, LARGE = (1280, 720), (1920, 1080)
VARIANTS = ("all overlays", "split screen", "heading up")


def show_frame(app: App, seconds: float = FRAME_S) -> None:
    """Run a frame's ticks, bake tiles, draw, and present."""
    app.update(seconds)
    app.draw()
    app.display.present()


def time_frames(seconds: float, size: tuple[int, int], variant: str = "", level: str = "") -> list[float]:
    """The ms of each frame of a race, from the first after the grid has been shown."""
    catalog = Catalog()
    app = App(Display(size, visible=False), catalog)
    app.change_settings(camera="heading" if variant == "heading up" else "north")
    config = endless_config(catalog, CARS, defaults().car)
    config.level = catalog.level(level) if level else config.level
    if variant == "split screen":
        config.opponents, config.other_players = CARS - 2, [config.car]
    screen = RaceScreen(app, config, autopilot=True)
    app.open(screen)
    screen.running.overlays.request(["all"] * (variant == "all overlays"), [], screen.run.hud.readings.frame)
    show_frame(app)
    gc.freeze()
    costs = []
    for _ in range(round(seconds / FRAME_S)):
        began = perf_counter()
        show_frame(app)
        costs.append((perf_counter() - began) * 1e3)
    return costs


def time_what_ifs(seconds: float) -> dict[str, list[float]]:
    """The ms of each frame of one race with no rewind buffer, with it, and with three shadows as well.

    The three copies take turns, a frame at a time.
    """
    apps: dict[str, App] = {}
    for name in ("bare", "rewind buffer", "three shadows"):
        catalog = Catalog()
        app = apps[name] = App(Display(USUAL, visible=False), catalog)
        config = endless_config(catalog, CARS, defaults().car)
        # Setup B, the stock car, has a shadow only if the player's car differs from it.
        config.setups = [flags_setup(["throttle=linear"])]
        app.open(screen := RaceScreen(app, config, autopilot=True))
        screen.running.overlays.request(
            ["shadows"] * (name == "three shadows"), [], screen.run.hud.readings.frame
        )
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
    """Each against the one before. Means are compared, since a snapshot is taken in only some frames."""
    for (_, before), (name, costs) in pairwise(afresh(time_what_ifs, seconds).items()):
        print(f"frame, {name}: mean {fmean(costs):.2f} ms, {fmean(costs) / fmean(before) - 1:+.1%}")


def _report(scene: str, costs: list[float]) -> None:
    slow = quantiles(costs, n=100)[-1]
    print(
        f"frame, {scene}: median {median(costs):.1f} ms, 99th percentile {slow:.1f}, worst {max(costs):.0f}"
    )


def bench_frames(seconds: float) -> None:
    """Each run has a fresh process, so it bakes all that it shows. The usual scene is run five times."""
    for size, variant in (*[(USUAL, "")] * 5, (LARGE, ""), *((USUAL, variant) for variant in VARIANTS)):
        _report(f"{size[0]}x{size[1]} {variant}".strip(), afresh(time_frames, seconds, size, variant))


def bench_levels(seconds: float) -> None:
    """The usual scene on every level that has a route."""
    catalog = Catalog()
    for level in catalog.levels:
        if catalog.level(level).route:
            _report(level, afresh(time_frames, seconds, USUAL, level=level))
