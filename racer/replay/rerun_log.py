"""The data that lets a player's car be driven again from the middle of a replay."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from racer.track.spline import Floats

FLOAT64_TOLERANCE = 1e-9
"""Relative and absolute difference between two float64 channel values that counts as rounding."""


class TickEntry(NamedTuple):
    """A car description or a keyframe from a replay, with the tick at which it applies.

    `text` is one line of JSON. It applies after `tick` ticks of the replay have run.
    """

    tick: int
    text: str


@dataclass(frozen=True)
class RerunLog:
    """The data needed for a rerun, in which one player's recorded inputs are driven again.

    It has the car's setups, snapshots of its state to start from (`keyframes`), and channel values to compare
    with. The JSON in `cars` and `keyframes` is parsed only when a rerun needs it.
    """

    countdown_s: float
    """Length of the recorded race's countdown, in seconds.

    It is kept here because a ghost, a single lap cut from a replay, has no countdown in its own rules.
    """
    cars: list[TickEntry]
    """The car's setup as `RacedCar` JSON: one entry for the first keyframe, and one for each change."""
    keyframes: list[TickEntry]
    channels: list[str]
    """Names of the columns of `values`."""
    values: Floats
    """The recorded channel values that a rerun is compared with, indexed by `[row, channel]`."""
    lead_in: Floats
    """The recorded inputs for the ticks just before a ghost lap begins.

    A ghost is cut from a longer replay, so its first keyframe may have a negative tick. These inputs drive
    the car from that keyframe to tick 0.
    """
    ticks_per_row: int = 1
    """Number of ticks between two rows of `values`. A row is the state after the last of its ticks."""
    tolerance: float = FLOAT64_TOLERANCE
    """Relative and absolute tolerance within which a rerun's channels count as equal to `values`."""
    can_start_midway: bool = True
    """If false, a rerun always starts at the beginning of the replay."""
    notes: Sequence[str] = ()
    """Sentences for the user about the limitations of a rerun that is made from this data."""

    @property
    def ticks(self) -> int:
        """The number of ticks that `values` covers."""
        return len(self.values) * self.ticks_per_row

    def cut(self, first: int, end: int, inputs: Floats) -> "RerunLog":
        """Return the log from tick `first` to tick `end`, with the ticks renumbered from 0.

        `inputs` are the player's inputs for the whole replay.
        """
        keyframe_tick = max((entry.tick for entry in self.keyframes if entry.tick <= first), default=first)
        earlier_refits = [entry.tick for entry in self.cars if entry.tick < keyframe_tick]
        refit_tick = max(earlier_refits, default=self.cars[0].tick)

        def since(start: int, entries: list[TickEntry]) -> list[TickEntry]:
            return [TickEntry(tick - first, text) for tick, text in entries if start <= tick <= end]

        earlier_inputs = np.concatenate([self.lead_in, inputs[:first]])
        return replace(
            self,
            cars=since(refit_tick, self.cars),
            keyframes=since(keyframe_tick, self.keyframes),
            values=self.values[first // self.ticks_per_row : end // self.ticks_per_row].copy(),
            lead_in=earlier_inputs[len(self.lead_in) + keyframe_tick :].copy(),
        )
