"""The cost of loading and of a tick, by a level's length."""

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
from tools.benches.frames import show_frame
from tools.benches.process import afresh, peak_mb

ROUNDS = 3
LEGS = {
    "winding": ((70, 28, 50, 28, 80, 45, 45, 50, 54, 50), (0, -180, 0, 180, 0, 45, -45, 90, 0, 90)),
    "fast": ((200, 300), (0, 180)),
}
"""500 m of road, as the metres and the degrees of each piece. A leg turns back, so two make a loop, and legs
that are mirrored by turns make a stage with the very same corners. The hairpins have a radius of 9 m."""
POINT_GAP_M = 10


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


def plan_road(catalog: Catalog, path: Path) -> RaceConfig:
    """One car, on a level that has not been seen before."""
    return RaceConfig(
        catalog=catalog, level=Level.read(path), car=defaults().car, rules=Rules(99, countdown_s=0.0)
    )


def time_load(path: Path, drawn: bool) -> tuple[float, float, float]:
    """CPU seconds, clock seconds and MB, from reading the file until the AI has made its plan."""
    catalog = Catalog()
    app = App(Display((1280, 720), visible=False), catalog) if drawn else None
    held, began, began_cpu = peak_mb(), perf_counter(), process_time()
    racing = plan_road(catalog, path)
    if app:
        app.open(RaceScreen(app, racing, autopilot=True))
        show_frame(app)
    else:
        racing.start().step()
    return process_time() - began_cpu, perf_counter() - began, peak_mb() - held


def bench_loads(paths: dict[int, Path], drawn: bool) -> None:
    """Each load has a fresh process. The lengths take turns, and each gives the median of its rounds."""
    rounds: dict[int, list[tuple[float, float, float]]] = {km: [] for km in paths}
    for km in [*paths] * ROUNDS:
        rounds[km].append(afresh(time_load, paths[km], drawn))
    for km, figures in rounds.items():
        cpu, clock, memory = np.median(figures, axis=0)
        end = "first frame" if drawn else "first tick"
        print(f"load, {km:3} km, to the {end}: {cpu:.2f} s of CPU, {clock:.2f} s in all, {memory:.0f} MB")


def bench_long_ticks(catalog: Catalog, folder: Path, shape: str) -> None:
    """The whole stage against a loop that has had its first lap. They take turns, a second at a time."""
    sessions = lapping, running = [
        plan_road(catalog, write_road(folder, shape, km)).start() for km in (1, 20)
    ]
    while not lapping.race.competitors[0].laps:
        lapping.step()
    running.step()
    spent, ticks = [0.0, 0.0], 0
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
    """Loads of three lengths, and then ticks."""
    with TemporaryDirectory() as folder:
        # A child starts with its parent's peak of memory, so even the files are written elsewhere.
        paths = {km: afresh(write_road, Path(folder), "winding", km) for km in (1, 20, 200)}
        for drawn in (False, True):
            bench_loads(paths, drawn)
        for shape in LEGS:
            bench_long_ticks(Catalog(), Path(folder), shape)
