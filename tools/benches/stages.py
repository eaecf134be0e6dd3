"""Measures how the cost of loading, and of a tick, depends on a level's length."""

from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

import numpy as np

from racer.catalog.catalog import Catalog, defaults
from racer.game.app import App
from racer.game.gfx.display import Display
from racer.game.race.race_screen import RaceScreen
from racer.race.rules import Rules
from racer.session.race_config import RaceConfig
from racer.track.level import Level
from racer.track.level_writer import save_level
from racer.vehicle.constants import TICK_HZ
from tools.benches.process import in_new_process, peak_mb
from tools.benches.unseen_frames import show_frame

ROUNDS = 3
LEGS = {
    "winding": ((70, 28, 50, 28, 80, 45, 45, 50, 54, 50), (0, -180, 0, 180, 0, 45, -45, 90, 0, 90)),
    "fast": ((200, 300), (0, 180)),
}
"""For each shape of road, a 500 m leg: the length in metres and the turn in degrees of each piece.

A leg turns through 180 degrees. Two equal legs therefore make a loop, and alternately mirrored legs make a
stage with the same corners. The hairpins have a radius of 9 m.
"""
POINT_GAP_M = 10


def write_road(folder: Path, shape: str, km: int) -> Path:
    """Write a level with a hilly gravel road, and return its path. Only a 1 km road is a loop."""
    metres, degrees = LEGS[shape]
    closed = km == 1
    leg = np.repeat(np.radians(degrees) / metres, metres)
    bends = np.concatenate([leg if closed or n % 2 == 0 else -leg for n in range(2 * km)])
    # The road is rotated, since a road along the ground's grid would cross unusually few chunks.
    places = np.cumsum(np.exp(1j * (0.6 + np.cumsum(bends))))[::POINT_GAP_M].tolist()
    turns = np.arange(len(places)) * POINT_GAP_M / 1000 * 2 * np.pi
    climb_m = 0 if closed else 60
    heights = (300 + 8 * np.sin(turns) + 1.5 * np.sin(4 * turns) + climb_m * np.sin(turns / 9)).tolist()
    points = [
        {"x": round(at.real, 2), "y": round(at.imag, 2), "height_m": round(height, 2)}
        for at, height in zip(places, heights, strict=True)
    ]
    route = {"closed": closed, "surface": "gravel", "width_m": 8.0, "verge_m": 3.0, "points": points}
    path = folder / f"{shape}_{km}.toml"
    save_level(path, {"landscape": "alpine", "route": route})
    return path


def solo_config(catalog: Catalog, path: Path) -> RaceConfig:
    """Return the config of a one-car race on the level file `path`, with no ground baked yet."""
    return RaceConfig(
        catalog=catalog, level=Level.read(path), car=defaults().car, rules=Rules(99, countdown_s=0.0)
    )


def time_load(path: Path, drawn: bool) -> tuple[float, float, float]:
    """Return the CPU seconds, clock seconds and extra MB that it takes to load the level file `path`.

    The load ends with the first frame if `drawn` is true, or else the first tick. It includes the AI's plan.
    """
    catalog = Catalog()
    app = App(Display((1280, 720), visible=False), catalog) if drawn else None
    peak_before = peak_mb()
    began = perf_counter()
    began_cpu = process_time()
    config = solo_config(catalog, path)
    if app:
        app.open(RaceScreen(app, config, autopilot=True))
        show_frame(app)
    else:
        config.start().step()
    return process_time() - began_cpu, perf_counter() - began, peak_mb() - peak_before


def bench_loads(paths: dict[int, Path], drawn: bool) -> None:
    """Print the median cost of loading each level in a new process. `paths` is keyed by length in km."""
    rounds: dict[int, list[tuple[float, float, float]]] = {km: [] for km in paths}
    for km in [*paths] * ROUNDS:
        rounds[km].append(in_new_process(time_load, paths[km], drawn))
    for km, figures in rounds.items():
        cpu, clock, memory = np.median(figures, axis=0)
        end = "first frame" if drawn else "first tick"
        print(f"load, {km:3} km, to the {end}: {cpu:.2f} s of CPU, {clock:.2f} s in all, {memory:.0f} MB")


def bench_long_ticks(catalog: Catalog, folder: Path, shape: str) -> None:
    """Print the cost of a tick on a 20 km stage, and on a 1 km loop whose ground is already baked.

    The two races take turns, a simulated second at a time.
    """
    lapping = solo_config(catalog, write_road(folder, shape, 1)).start()
    running = solo_config(catalog, write_road(folder, shape, 20)).start()
    sessions = [lapping, running]
    while not lapping.race.competitors[0].laps:
        lapping.step()
    running.step()
    spent = [0.0, 0.0]
    ticks = 0
    while not running.race.over:
        ticks += TICK_HZ
        for index, session in enumerate(sessions):
            began = process_time()
            for _ in range(TICK_HZ):
                session.step()
            spent[index] += process_time() - began
    known, new = (seconds / ticks * 1e6 for seconds in spent)
    driven = f"{running.race.competitors[0].distance / 1000:.1f} km of stage"
    print(f"tick, {shape}, 1 km loop: {known:.1f} us; {driven}: {new:.1f} us, {new / known - 1:+.0%}")


def bench_stages() -> None:
    """Print the cost of loading roads of three lengths, and then the cost of a tick on a long stage."""
    with TemporaryDirectory() as folder:
        # A child process inherits its parent's peak memory, so even the files are written by a child.
        paths = {km: in_new_process(write_road, Path(folder), "winding", km) for km in (1, 20, 200)}
        for drawn in (False, True):
            bench_loads(paths, drawn)
        for shape in LEGS:
            bench_long_ticks(Catalog(), Path(folder), shape)
