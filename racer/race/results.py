"""Where each car stands, as plain data."""

from racer.files.schema import Schema, Text
from racer.race.race import Race


class Result(Schema):
    """One line of the results. `time` includes any `penalty`, and a car that has not finished has none."""

    position: int
    player: bool
    name: Text
    car: Text
    finished: bool
    time: float | None
    penalty: float
    laps: list[float]
    rescues: int
    wall_hits: int


def results(race: Race) -> list[Result]:
    """The standings, from the leader."""
    return [
        Result(
            position=racer.position,
            player=racer.entry.player,
            name=racer.entry.name,
            car=racer.entry.build.id,
            finished=racer.race_time is not None,
            time=None if racer.race_time is None else round(racer.race_time, 4),
            penalty=racer.penalty_s,
            laps=[round(lap, 4) for lap in racer.laps],
            rescues=racer.rescues,
            wall_hits=racer.wall_hits,
        )
        for racer in race.standings
    ]
