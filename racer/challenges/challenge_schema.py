"""The schema of a challenge's TOML file. docs/reference/challenge-file.md describes each key."""

from typing import Annotated, Any, Literal

from pydantic import Field

from racer.files.schema import Lowered, Name, Schema, Text, Whole

LESSONS = {"part": "Pick a part", "sliders": "Move sliders", "map": "Draw a map", "code": "Write code"}
"""The display heading for each kind of challenge, in the order in which they are taught.

The keys are the values that a challenge file's `lesson` may have.
"""
MAX_RUNS = 5
MAX_METRICS = 3
MAX_HINTS = 3
MAX_BARS = 4
MAX_RUN_UP_M = 75
"""The furthest that a run may start behind the grid, in metres. A stage's road ends a little further back."""

Limits = Annotated[dict[Name, float], Field(min_length=1)]


class RunTable(Schema):
    """One entry of a challenge's `runs` table. A car must pass every run."""

    seed: Whole = 0
    speed_kmh: float = Field(0.0, ge=0, le=250)
    run_up_m: float = Field(0.0, ge=0, le=MAX_RUN_UP_M)
    mirror: bool = False
    setup: dict[str, Any] = Field({})


class MedalTable(Schema):
    """A challenge's `medals` table: for each medal, the maximum value of each metric in any run."""

    bronze: Limits
    silver: Limits
    gold: Limits


class BarTable(Schema):
    """One bar of a challenge's gauge: a channel, and the label to show it under."""

    label: Text
    channel: Name


class GaugeTable(Schema):
    """A challenge's `gauge` table: the one gauge that is shown in place of the workbench."""

    caption: Text
    bars: list[BarTable] = Field(min_length=1, max_length=MAX_BARS)
    unit: str = Field("", max_length=8)
    min: float = Field(0.0, le=0)
    max: float = Field(gt=0)


class ChallengeFile(Schema):
    """The schema of a challenge file. `level` and each `setup` are checked by their own schemas."""

    name: Text
    lesson: Annotated[Literal["part", "sliders", "map", "code"], Lowered]
    order: float = 100.0
    brief: Text
    hints: list[Text] = Field([], max_length=MAX_HINTS)
    car: Name
    driver: Name | None = None
    mode: Name | None = None
    free: list[Name] = Field(min_length=1)
    commands: list[Name] = Field([])
    overlays: list[Name] = Field([])
    graphs: list[Name] = Field([], max_length=4)
    gauge: GaugeTable | None = None
    medals: MedalTable
    runs: list[RunTable] = Field(min_length=1, max_length=MAX_RUNS)
    setup: dict[str, Any] = Field({})
    level: dict[str, Any]
