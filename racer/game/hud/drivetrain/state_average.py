"""A running average that is kept separately for each state, such as a clutch's open or slipping."""

from collections.abc import Hashable, Sequence
from math import exp
from typing import Generic, TypeVar

AVERAGE_S = 0.12
SWITCH_RATIO = 1.5
"""How many times more common another state must recently have been to replace the current state."""
_MIN_WEIGHT = 0.002
"""A state is forgotten once its share of recent time falls to this, unless it is the current state."""

Key = TypeVar("Key", bound=Hashable)


class StateAverage(Generic[Key]):
    """Tracks the most common recent state, and averages values over only the samples in that state.

    For example, the state may be whether a clutch is open, and the values its torques. Averaging samples from
    before and after it opened would give a mix of values that no real clutch could have.
    """

    def __init__(self, state: Key, values: Sequence[float]) -> None:
        self.state = state
        self._weights = {state: 1.0}
        self._means = {state: list(values)}

    @property
    def values(self) -> Sequence[float]:
        """The average of each value over the recent samples that were in `state`."""
        return self._means[self.state]

    def add(self, state: Key, values: Sequence[float], seconds: float) -> None:
        """Add a sample that covers a duration of `seconds`, which must be greater than zero."""
        keep = exp(-seconds / AVERAGE_S)
        weights = {
            other: weight * keep
            for other, weight in self._weights.items()
            if weight > _MIN_WEIGHT or other == self.state
        }
        self._weights = weights
        weights[state] = weights.get(state, 0.0) + 1.0 - keep
        share = (1.0 - keep) / weights[state]
        means = {other: self._means.get(other, list(values)) for other in weights}
        self._means = means
        means[state] = [old + (new - old) * share for old, new in zip(means[state], values, strict=True)]

    def choose(self) -> None:
        """Switch `state` to the most common recent state, if that state leads by a clear margin."""
        leader = max(self._weights, key=self._weights.__getitem__)
        if self._weights[leader] > SWITCH_RATIO * self._weights[self.state]:
            self.state = leader
