"""Measures the cost of a tick and of a frame. docs/performance.md gives the method and the figures."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import argparse
import gc
import platform
import statistics
from time import perf_counter

from racer.catalog.assembly import assemble
from racer.catalog.catalog import Catalog, defaults
from racer.game.app import App
from racer.game.display import Display
from racer.game.screens.race_screen import RaceScreen
from racer.race.plan import RacePlan
from racer.race.race import Race
from racer.race.rules import Rules
from racer.vehicle.vehicle import TICK_HZ

ROUNDS = 3
FRAME_S = 1 / 60


def plan(catalog: Catalog, cars: int, car: str) -> RacePlan:
    """The default level, with no countdown and no finish in reach."""
    return RacePlan(catalog, catalog.level(defaults().level), car, Rules(99, countdown_s=0.0), cars - 1)


def time_ticks(race: Race, seconds: float) -> float:
    """µs for each car in each tick."""
    ticks, began = round(seconds * TICK_HZ), perf_counter()
    for _ in range(ticks):
        race.tick()
    return (perf_counter() - began) / ticks / len(race.racers) * 1e6


def bench_ticks(catalog: Catalog, cars: int, car: str, seconds: float) -> None:
    """The first round also bakes the ground that the cars reach."""
    racing = plan(catalog, cars, car)
    first, *rest = (time_ticks(racing.start(), seconds) for _ in range(ROUNDS + 1))
    speed = 1e6 / TICK_HZ / cars / min(rest)
    cost = f"{min(rest):.1f} us a car ({first:.1f} on new ground)"
    race = racing.start()
    race.tick()
    rays = len(race.frame(race.racers[0]).rays)
    print(f"tick, {cars:2} x {car}: {cost}, {speed:.1f} x real time" + (f", {rays} rays" if rays else ""))


def bench_frames(catalog: Catalog, cars: int, size: tuple[int, int], variant: str, seconds: float) -> None:
    """Each frame runs its two ticks, bakes tiles, draws, and presents, with no GPU."""
    app = App(Display(size, visible=False), catalog)
    app.change_settings(camera="heading" if variant == "heading up" else "north")
    racing = plan(catalog, cars, defaults().car)
    if variant == "split screen":
        racing.opponents, racing.guest_car = cars - 2, racing.car
    screen = RaceScreen(app, racing, autopilot=True)
    app.open(screen)
    overlays = ["all"] * (variant == "all overlays")
    screen.overlays.request(overlays, [], screen.run.hud.readings.frame)
    app.draw()
    gc.freeze()
    costs = []
    for _ in range(round(seconds / FRAME_S)):
        began = perf_counter()
        app.update(FRAME_S)
        app.draw()
        app.display.present()
        costs.append((perf_counter() - began) * 1e3)
    worst = statistics.quantiles(costs, n=100)[-1]
    median = statistics.median(costs)
    scene = f"{cars:2} cars, {size[0]}x{size[1]}" + f", {variant}" * bool(variant)
    print(f"frame, {scene}: median {median:.1f} ms, 99th percentile {worst:.1f} ms")


def main() -> None:
    """Run the benchmarks that were asked for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", choices=("ticks", "frames"))
    parser.add_argument("--seconds", type=float, default=45.0, help="simulated seconds in each round")
    options = parser.parse_args()
    catalog = Catalog()
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    if options.only in (None, "ticks"):
        for cars in (1, 12):
            bench_ticks(catalog, cars, defaults().car, options.seconds)
        for car in catalog.cars:
            if "chassis" in assemble(catalog, car, "").parts:
                bench_ticks(catalog, 1, car, options.seconds)
    if options.only in (None, "frames"):
        for cars, size in ((6, (1280, 720)), (12, (1280, 720)), (12, (1920, 1080))):
            bench_frames(catalog, cars, size, "", options.seconds)
        for variant in ("all overlays", "split screen", "heading up"):
            bench_frames(catalog, 12, (1280, 720), variant, options.seconds)


if __name__ == "__main__":
    main()
