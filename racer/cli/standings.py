"""A race's results, as JSON and as a table."""

from dataclasses import asdict
from typing import Any

from racer.cli.common import print_table
from racer.race.race import Race
from racer.race.rules import clock
from racer.vehicle.vehicle import DT


def report(race: Race, wall_seconds: float) -> dict[str, Any]:
    """What `racer race --json` prints."""
    results = [
        {
            "position": racer.position,
            "player": racer.entry.player,
            "name": racer.entry.name,
            "car": racer.entry.build.id,
            "finished": racer.finish_time is not None,
            "time": None if racer.finish_time is None else round(racer.finish_time, 4),
            "laps": [round(lap, 4) for lap in racer.laps],
            "rescues": racer.rescues,
            "wall_hits": racer.wall_hits,
        }
        for racer in race.standings
    ]
    return {
        "level": race.level.id,
        "seed": race.seed,
        "sim_seconds": round(race.ticks * DT, 4),
        "wall_seconds": round(wall_seconds, 4),
        "state_hash": race.state_hash(),
        "faults": [asdict(fault) for fault in race.faults],
        "results": results,
    }


def print_standings(race: Race) -> None:
    """Print the results for a person."""
    unfinished = "did not finish" if race.over else "-"
    rows = [
        (
            racer.position,
            racer.entry.name,
            racer.entry.build.name,
            unfinished if racer.finish_time is None else clock(racer.finish_time),
            clock(min(racer.laps)) if racer.laps else "-",
            racer.rescues,
            racer.wall_hits,
        )
        for racer in race.standings
    ]
    print_table((">", "Driver", "Car", ">Time", ">Best lap", ">Rescues", ">Wall hits"), rows, race.level.name)
