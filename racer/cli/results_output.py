"""A race's results, as JSON and as a table."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from racer.cli.tables import print_table
from racer.compiled import is_compiled
from racer.race.results import Result, format_score, penalty_text, results
from racer.race.time_format import format_time
from racer.session.race_session import RaceSession
from racer.vehicle.constants import DT


def race_json(session: RaceSession) -> dict[str, Any]:
    """Return the data that `racer race --json` prints."""
    race = session.race
    parts = {
        slot: {"id": host.wanted.spec.id, "label": host.mode, "channels": dict(host.part.published)}
        for slot, host in race.hosts.items()
    }
    return {
        "level": race.level.id,
        "seed": race.seed,
        "sim_seconds": round(race.ticks * DT, 4),
        "compiled": is_compiled(),
        "wall_seconds": round(session.wall_seconds, 4),
        "state_hash": session.state_hash(),
        "faults": [asdict(fault) for fault in race.faults],
        "results": [result.model_dump() for result in results(race)],
        **parts,
    }


def print_standings(
    title: str,
    standings: Sequence[Result],
    car_names: Mapping[str, str],
    no_time: str,
    score_label: str = "Score",
) -> None:
    """Print a race's results as a table.

    `car_names` maps a driver's name to the name of the car. `no_time` is printed for a driver with no time.
    """
    has_scores = any(result.score is not None for result in standings)
    columns = [">", "Driver", "Car"]
    if has_scores:
        columns.append(f">{score_label}")
    columns += [">Time", ">Best lap", ">Rescues", ">Wall hits"]
    rows = []
    for result in standings:
        row: list[object] = [
            result.position,
            _name_with_notes(result),
            result.variant or car_names.get(result.name, result.car),
        ]
        if has_scores:
            row.append(format_score(result.score or 0.0))
        time = no_time if result.time is None else format_time(result.time)
        best_lap = format_time(min(result.laps)) if result.laps else "-"
        rows.append([*row, time, best_lap, result.rescues, result.wall_hits])
    print_table(columns, rows, title)


def _name_with_notes(result: Result) -> str:
    text = result.name
    if result.reason:
        text += f" ({result.reason})"
    if result.penalty:
        text += f" ({penalty_text(result.penalty, result.penalty_reason)})"
    return text
