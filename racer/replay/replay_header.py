"""The schema of `replay.json`, which holds everything in a replay except its level and its arrays."""

from pydantic import Field

from racer.files.schema import Schema, Text
from racer.race.results import Result
from racer.race.teams import MAX_PLAYERS
from racer.replay.channel_log import Layout
from racer.replay.race_source import SAMPLE_S, Entrant

REPLAY_FORMAT = 2


class EventEntry(Schema):
    """A stored `RaceEvent`."""

    kind: Text
    time: float
    car: int | None
    player: bool
    value: float


class RerunIndex(Schema):
    """The part of a replay's header that describes the data for driving one player's inputs again.

    `tick_fields` names the columns of the player's `ticks` file. `car_ticks` and `keyframe_ticks` give the
    tick of each line in the `cars` and `keyframes` files.
    """

    countdown_s: float = Field(ge=0, le=3600)
    tick_fields: list[str] = Field(min_length=2)
    car_ticks: list[int] = Field(min_length=1)
    keyframe_ticks: list[int]


class PlayerIndex(Schema):
    """The part of a replay's header that is needed to decode one player's data.

    `car` is the car's index. The stored frames refer by index to `layouts`, and to the label texts in
    `words`.
    """

    car: int
    layouts: list[Layout] = Field(min_length=1)
    words: list[Text]
    rerun: RerunIndex | None = None
    """Describes the data for driving this player's inputs again.

    It is None in a format 1 replay, for which `format1.py` builds that data.
    """


class Header(Schema):
    """The contents of `replay.json`: the rules, entrants, events and results, and the column names."""

    level: Text
    level_name: Text
    reverse: bool = False
    laps: int | None
    countdown_s: float
    jokers: bool
    seed: int
    begins: float = Field(ge=-3600, le=1e8)
    samples: int = Field(ge=1)
    pose_fields: list[str] = Field(min_length=1)
    input_fields: list[str] = Field(min_length=1)
    entrants: list[Entrant] = Field(min_length=1, max_length=100)
    players: list[PlayerIndex] = Field(min_length=1, max_length=MAX_PLAYERS)
    loose: list[Text]
    events: list[EventEntry]
    results: list[Result]

    @property
    def seconds(self) -> float:
        """The length of the replay, in seconds."""
        return (self.samples - 1) * SAMPLE_S
