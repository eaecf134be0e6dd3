"""A race's results, as JSON and as a table."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from racer.cli.shared_flags_and_output import print_table
from racer.compiled import is_compiled
from racer.race.results import Result, format_score, penalty_text, results
from racer.race.time_format import format_time
from racer.session.race_session import RaceSession
from racer.vehicle.constants import DT


def report(session: RaceSession) -> dict[str, Any]:
    """What `racer race --json` prints."""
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
    cars: Mapping[str, str],
    unfinished: str,
    score_label: str = "Score",
) -> None:
    """Print the results for a person. `cars` names each driver's, and `unfinished` stands for no time."""
    scored = any(result.score is not None for result in standings)
    rows = [
        (
            result.position,
            _name_and_notes(result),
            cars.get(result.name, result.car),
            *[format_score(result.score or 0.0)] * scored,
            unfinished if result.time is None else format_time(result.time),
            format_time(min(result.laps)) if result.laps else "-",
            result.rescues,
            result.wall_hits,
        )
        for result in standings
    ]
    score = [f">{score_label}"] * scored
    print_table((">", "Driver", "Car", *score, ">Time", ">Best lap", ">Rescues", ">Wall hits"), rows, title)


def _name_and_notes(result: Result) -> str:
    notes = (result.reason, penalty_text(result.penalty, result.penalty_reason) if result.penalty else "")
    return result.name + "".join(f" ({note})" for note in notes if note)
