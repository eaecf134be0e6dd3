"""`racer replay --against` and `--lap`: compares two laps from replays or ghosts."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from racer.cli.corner_table import corners_json, print_corners
from racer.cli.display_flags import DisplayFlags
from racer.cli.plugin_loading import using_catalog
from racer.cli.printing import print_json, print_lines, print_written
from racer.files.errors import InputError, printable
from racer.replay.lap_comparison import LapComparison
from racer.replay.lap_file import RecordedLap, check_level, choose_lap, read_lap


def compare_laps(
    file: Path,
    against: Path | None,
    numbers: Sequence[int],
    at: float | None,
    display: DisplayFlags,
    plugins: tuple[Path, ...],
    as_json: bool,
) -> None:
    """Show and print a lap of `file` against one of `against`, or of the same file if that is None.

    `numbers` has the number of each lap, or is empty for the best of each file.
    """
    if len(numbers) not in (0, 2):
        raise InputError("give it twice: once for lap A, and once for lap B", key="--lap")
    a_number, b_number = numbers or (None, None)
    b_file = against or file
    a = read_lap(file.expanduser(), a_number)
    b = read_lap(against.expanduser(), b_number) if against else choose_lap(a.replay, b_number, file)
    check_level(b, a.replay.level, b_file)
    if at is not None and not 0 <= at <= a.time:
        raise InputError(f"{at:g} is outside lap A, which runs from 0 to {a.time:.2f}", key="--at")
    display.fall_back_to_headless("the laps are not played")
    if display.needs_drawing:
        from racer.game.launch import show_comparison
        from racer.game.playback.lap_pair import NamedLap

        named = [NamedLap.numbered(lap, printable(path.stem)) for lap, path in ((a, file), (b, b_file))]
        with using_catalog(plugins) as catalog:
            show_comparison(catalog, named[0], named[1], at, display.for_game())
    comparison = LapComparison.of(a, b)
    if as_json:
        laps = {"a": _lap_json(a, file), "b": _lap_json(b, b_file)}
        print_json({"level": a.replay.level.id, **laps, **corners_json(comparison)})
        return
    print_lines(a.replay.level.name)
    print_corners(comparison, _describe(a, file), _describe(b, b_file))
    print_written(display.screenshot)


def _describe(lap: RecordedLap, file: Path) -> str:
    return f"{file.name}, lap {lap.number}, {lap.entrant.car_label}"


def _lap_json(lap: RecordedLap, file: Path) -> dict[str, Any]:
    return {"file": str(file), "lap": lap.number, "car": lap.entrant.car, "time_s": round(lap.time, 4)}
