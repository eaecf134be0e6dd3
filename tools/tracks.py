"""Generates or imports levels, checks each as `racer check` does, and has the autopilot drive it."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from racer.catalog.catalog import Catalog
from racer.check.content import inspect, trial_race
from racer.track.generation.generator import generate, themes
from racer.track.importing.detect_format import read_routes, whole_routes
from racer.track.importing.importer import ImportOptions, import_route
from racer.track.level import Level
from racer.track.level_writer import save_level

LENGTHS_M = (600.0, 1200.0, 1200.0, 2000.0, 3000.0)


def generated(count: int) -> Iterator[dict[str, Any]]:
    """Yield the data of `count` generated levels: every landscape in turn, at several lengths."""
    for seed in range(count):
        turn, landscape = divmod(seed, len(themes()))
        is_circuit = turn % 3 < 2
        yield generate(seed, list(themes())[landscape], is_circuit, LENGTHS_M[seed % len(LENGTHS_M)])


def is_valid(data: dict[str, Any], catalog: Catalog, folder: Path) -> bool:
    """Check and drive a level, print the result, and return whether it finished with no fault or rescue."""
    path = folder / "level.toml"
    save_level(path, data)
    faults = inspect(path, "level", None, ()).faults
    level = Level.read(path)
    session = trial_race(catalog, level=level)
    session.run_to_end()
    competitor = session.race.player
    time = "did not finish" if competitor.finish_time is None else f"{competitor.finish_time:.1f} s"
    about = f"{level.name} ({level.file.description}) {level.route.length if level.route else 0:.0f} m"
    print(
        f"{about}: {time}, {competitor.rescues} rescues, {competitor.wall_hits} wall hits",
        *faults,
        flush=True,
    )
    return competitor.finish_time is not None and not (competitor.rescues or faults)


def main() -> None:
    """Exit with status 1 unless every level passes the check and is finished with no rescue."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "files", nargs="*", type=Path, help="import every route of these, instead of generating"
    )
    parser.add_argument("--count", type=int, default=100, help="how many to generate")
    parser.add_argument("--scale", type=float, default=1.0)
    options = parser.parse_args()
    catalog = Catalog(shipped_only=True)
    import_options = ImportOptions(options.scale)
    imported = (
        import_route(route, file, import_options).data
        for file in options.files
        for route in whole_routes(read_routes(file))
    )
    with tempfile.TemporaryDirectory() as folder:
        passed = [
            is_valid(data, catalog, Path(folder))
            for data in (imported if options.files else generated(options.count))
        ]
    print(f"{passed.count(True)} of {len(passed)} passed the check and were finished with no rescue")
    raise SystemExit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
