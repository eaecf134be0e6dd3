"""The data that lets a player's car be driven again from the middle of a replay."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from racer.track.spline import Floats

FLOAT64_TOLERANCE = 1e-9
"""Relative and absolute difference between two float64 channel values that counts as rounding."""


class TickEntry(NamedTuple):
    """A line of JSON that applies after `tick` ticks of the replay have run."""

    tick: int
    text: str


@dataclass(frozen=True)
class RerunLog:
    """The data for rerunning one player: cars, keyframes and channels. Only a rerun parses the JSON."""

    countdown_s: float
    """Countdown of the recorded race, in seconds. It is kept here because a ghost's rules have none."""
    cars: list[TickEntry]
    """The `RacedCar` at the first keyframe, and after each refit."""
    keyframes: list[TickEntry]
    channels: list[str]
    """Names of the columns of `values`."""
    values: Floats
    """The recorded channel values that a rerun is compared with, indexed by `[row, channel]`."""
    lead_in: Floats
    """A ghost's inputs from its first keyframe, whose tick is negative, to the ghost's own start."""
    ticks_per_row: int = 1
    """Number of ticks between two rows of `values`. A row is the state after the last of its ticks."""
    tolerance: float = FLOAT64_TOLERANCE
    """Relative and absolute difference from `values` that counts as rounding."""
    can_start_midway: bool = True
    """If false, a rerun always starts at the beginning of the replay."""
    notes: Sequence[str] = ()
    """Sentences that tell the user what limits a rerun of this log."""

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
