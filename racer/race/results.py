"""The standings of a race, as plain data."""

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
            position=competitor.position,
            player=competitor.entry.player,
            name=competitor.entry.name,
            car=competitor.entry.spec.id,
            finished=competitor.race_time is not None,
            time=None if competitor.race_time is None else round(competitor.race_time, 4),
            penalty=competitor.penalty_s,
            laps=[round(lap, 4) for lap in competitor.laps],
            rescues=competitor.rescues,
            wall_hits=competitor.wall_hits,
        )
        for competitor in race.standings
    ]
