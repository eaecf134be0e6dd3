"""The cost of a frame, with no GPU."""

import gc
from statistics import median, quantiles
from time import perf_counter

from racer.catalog.catalog import Catalog, defaults
from racer.game.app import App
from racer.game.gfx.display import Display
from racer.game.screens.race_screen import RaceScreen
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
        config.opponents, config.second_car = CARS - 2, config.car
    screen = RaceScreen(app, config, autopilot=True)
    app.open(screen)
    screen.overlays.request(["all"] * (variant == "all overlays"), [], screen.run.hud.readings.frame)
    show_frame(app)
    gc.freeze()
    costs = []
    for _ in range(round(seconds / FRAME_S)):
        began = perf_counter()
        show_frame(app)
        costs.append((perf_counter() - began) * 1e3)
    return costs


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
