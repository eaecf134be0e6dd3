"""A race's results, as JSON and as a table."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from racer.cli.shared_flags_and_output import print_table
from racer.race.results import Result, results
from racer.race.time_format import format_time
from racer.session.race_session import RaceSession
from racer.vehicle.constants import DT


def report(session: RaceSession) -> dict[str, Any]:
    """What `racer race --json` prints."""
    race = session.race
    return {
        "level": race.level.id,
        "seed": race.seed,
        "sim_seconds": round(race.ticks * DT, 4),
        "wall_seconds": round(session.wall_seconds, 4),
        "state_hash": session.state_hash(),
        "faults": [asdict(fault) for fault in race.faults],
        "results": [result.model_dump() for result in results(race)],
    }


def print_standings(
    title: str, standings: Sequence[Result], cars: Mapping[str, str], unfinished: str
) -> None:
    """Print the results for a person. `cars` names each driver's, and `unfinished` stands for no time."""
    rows = [
        (
            result.position,
            result.name + f" (no joker: {result.penalty:g} s added)" * bool(result.penalty),
            cars.get(result.name, result.car),
            unfinished if result.time is None else format_time(result.time),
            format_time(min(result.laps)) if result.laps else "-",
            result.rescues,
            result.wall_hits,
        )
        for result in standings
    ]
    print_table((">", "Driver", "Car", ">Time", ">Best lap", ">Rescues", ">Wall hits"), rows, title)
