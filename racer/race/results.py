"""The standings of a race, as plain data."""

from typing import Any

from pydantic import SerializerFunctionWrapHandler, model_serializer

from racer.files.schema import Schema, Text
from racer.race.race import Race

_OPTIONAL_KEYS = ("score", "reason", "penalty_reason", "variant")


class Result(Schema):
    """One car's row in the results. `time` includes any `penalty`, and is None if the car did not finish."""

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
    score: float | None = None
    reason: Text | None = None
    """The reason that a mode gave for finishing or retiring the car, if any."""
    penalty_reason: Text | None = None
    variant: Text | None = None
    """The text that chose a changed car for an opponent, if any."""

    @model_serializer(mode="wrap")
    def _without_unused_keys(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """Serialize the row, leaving out each optional key whose value is None."""
        return {
            key: value for key, value in dump(self).items() if value is not None or key not in _OPTIONAL_KEYS
        }


def penalty_text(seconds: float, reason: str | None) -> str:
    """Return the text that describes a penalty, such as `no joker: 30 s added`."""
    return f"{reason or 'no joker'}: {round(seconds, 2):g} s added"


def sentence(reason: str) -> str:
    """Return `reason` with its first letter in upper case."""
    return reason[:1].upper() + reason[1:]


def format_score(score: float) -> str:
    """Format a score with up to two decimals, or with none if its absolute value is 100 or more."""
    return f"{score:,.0f}" if abs(score) >= 100 else f"{round(score, 2) + 0.0:g}"


def results(race: Race) -> list[Result]:
    """Return each car's result in order of position, with the leader first."""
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
            score=round(competitor.score, 4) if race.scored else None,
            reason=competitor.reason or None,
            penalty_reason=competitor.penalty_reason or None,
            variant=competitor.entry.variant,
        )
        for competitor in race.standings
    ]
