"""The data that lets a player's car be driven again from the middle of a replay."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from racer.track.spline import Floats


class TickEntry(NamedTuple):
    """A line of JSON that holds once `tick` ticks of the replay have run."""

    tick: int
    text: str


@dataclass(frozen=True)
class RerunLog:
    """One player's cars, keyframes and exact channels. Only a rerun parses the JSON."""

    countdown_s: float
    """Of the race that it was recorded in, which a ghost's own rules leave out."""
    cars: list[TickEntry]
    """The `RacedCar` at the first keyframe, and after each refit."""
    keyframes: list[TickEntry]
    channels: list[str]
    values: Floats
    """`[tick, one of channels]`, after each tick."""
    lead_in: Floats
    """A ghost's inputs from its first keyframe, whose tick is negative, to its own start."""

    def cut(self, first: int, end: int, inputs: Floats) -> "RerunLog":
        """The ticks from `first` to `end`, counted from 0. `inputs` are those of the whole replay."""
        start = max((entry.tick for entry in self.keyframes if entry.tick <= first), default=first)
        fitted = max((entry.tick for entry in self.cars if entry.tick < start), default=self.cars[0].tick)

        def since(tick: int, entries: list[TickEntry]) -> list[TickEntry]:
            return [TickEntry(at - first, text) for at, text in entries if tick <= at <= end]

        before = len(self.lead_in)
        return replace(
            self,
            cars=since(fitted, self.cars),
            keyframes=since(start, self.keyframes),
            values=self.values[first:end].copy(),
            lead_in=np.concatenate([self.lead_in, inputs[:first]])[before + start :].copy(),
        )
