"""Measures the cost of a tick, a frame and a long stage. docs/performance.md gives method and figures."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import argparse
import gc
import platform
import statistics
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

import numpy as np

from racer.catalog.assembly import assemble
from racer.catalog.catalog import Catalog, defaults
from racer.game.app import App
from racer.game.display import Display
from racer.game.screens.race_screen import RaceScreen
from racer.race.plan import RacePlan
from racer.race.race import Race
from racer.race.rules import Rules
from racer.track.level import Level
from racer.track.level_writer import save_level
from racer.vehicle.vehicle import TICK_HZ

ROUNDS = 3
FRAME_S = 1 / 60
LEGS = {
    "winding": ((70, 28, 50, 28, 80, 45, 45, 50, 54, 50), (0, -180, 0, 180, 0, 45, -45, 90, 0, 90)),
    "fast": ((200, 300), (0, 180)),
}
"""500 m of road, as the metres and the degrees of each piece. A leg turns back, so two make a loop, and legs
that are mirrored by turns make a stage with the very same corners. The hairpins have a radius of 9 m."""
POINT_GAP_M = 10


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


def write_road(folder: Path, shape: str, km: int) -> Path:
    """A hilly gravel road: a loop if it is 1 km long, and otherwise a stage."""
    metres, degrees = LEGS[shape]
    closed, leg = km == 1, np.repeat(np.radians(degrees) / metres, metres)
    bends = np.concatenate([leg if closed or n % 2 == 0 else -leg for n in range(2 * km)])
    # It is set at an angle, since a road along the ground's own grid would cross the fewest squares.
    places = np.cumsum(np.exp(1j * (0.6 + np.cumsum(bends))))[::POINT_GAP_M].tolist()
    turns = np.arange(len(places)) * POINT_GAP_M / 1000 * 2 * np.pi
    heights = (300 + 8 * np.sin(turns) + 1.5 * np.sin(4 * turns) + (km > 1) * 60 * np.sin(turns / 9)).tolist()
    points = [
        {"x": round(at.real, 2), "y": round(at.imag, 2), "height_m": round(height, 2)}
        for at, height in zip(places, heights, strict=True)
    ]
    route = {"closed": closed, "surface": "gravel", "width_m": 8.0, "verge_m": 3.0, "points": points}
    save_level(path := folder / f"{shape}_{km}.toml", {"landscape": "alpine", "route": route})
    return path


def plan_road(catalog: Catalog, path: Path) -> RacePlan:
    """One car, on a level that has not been seen before."""
    return RacePlan(catalog, Level.read(path), defaults().car, Rules(99, countdown_s=0.0))


def peak_mb() -> float:
    """The most memory that this process has held. Windows does not say."""
    if sys.platform == "win32":
        return 0.0
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def time_load(path: Path, drawn: bool) -> tuple[float, float, float]:
    """CPU seconds, clock seconds and MB, from reading the file until the AI has made its plan."""
    catalog = Catalog()
    app = App(Display((1280, 720), visible=False), catalog) if drawn else None
    held, began, began_cpu = peak_mb(), perf_counter(), process_time()
    racing = plan_road(catalog, path)
    if app:
        app.open(RaceScreen(app, racing, autopilot=True))
        app.update(FRAME_S)
        app.draw()
        app.display.present()
    else:
        racing.start().tick()
    return process_time() - began_cpu, perf_counter() - began, peak_mb() - held


def bench_loads(paths: dict[int, Path], drawn: bool) -> None:
    """Each load has a fresh process. The lengths take turns, and each gives the median of its rounds."""
    rounds: dict[int, list[tuple[float, float, float]]] = {km: [] for km in paths}
    for km in [*paths] * ROUNDS:
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            rounds[km].append(process.submit(time_load, paths[km], drawn).result())
    for km, figures in rounds.items():
        cpu, clock, memory = np.median(figures, axis=0)
        end = "first frame" if drawn else "first tick"
        print(f"load, {km:3} km, to the {end}: {cpu:.2f} s of CPU, {clock:.2f} s in all, {memory:.0f} MB")


def bench_long_ticks(catalog: Catalog, folder: Path, shape: str) -> None:
    """The whole stage against a loop that has had its first lap. They take turns, a second at a time."""
    races = lapping, running = [plan_road(catalog, write_road(folder, shape, km)).start() for km in (1, 20)]
    while not lapping.racers[0].laps:
        lapping.tick()
    running.tick()
    spent, ticks = [0.0, 0.0], 0
    while not running.over:
        ticks += TICK_HZ
        for index, race in enumerate(races):
            began = process_time()
            for _ in range(TICK_HZ):
                race.tick()
            spent[index] += process_time() - began
    known, new = (seconds / ticks * 1e6 for seconds in spent)
    driven = f"{running.racers[0].distance / 1000:.1f} km of stage"
    print(f"tick, {shape}, 1 km loop: {known:.1f} us; {driven}: {new:.1f} us, {new / known - 1:+.0%}")


def bench_stages(catalog: Catalog) -> None:
    """How a level's length tells on loading and on a tick."""
    with TemporaryDirectory() as folder:
        # A child starts with its parent's peak of memory, so even the files are written elsewhere.
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            paths = {
                km: process.submit(write_road, Path(folder), "winding", km).result() for km in (1, 20, 200)
            }
        for drawn in (False, True):
            bench_loads(paths, drawn)
        for shape in LEGS:
            bench_long_ticks(catalog, Path(folder), shape)


def main() -> None:
    """Run the benchmarks that were asked for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", choices=("stages", "ticks", "frames"))
    parser.add_argument("--seconds", type=float, default=45.0, help="simulated seconds in each round")
    options = parser.parse_args()
    catalog = Catalog()
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    # This goes first, while the process is still small.
    if options.only in (None, "stages"):
        bench_stages(catalog)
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
