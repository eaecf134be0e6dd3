"""An average that does not mix values from different states."""

from collections.abc import Hashable, Sequence
from math import exp
from typing import Generic, TypeVar

AVERAGE_S = 0.12
LEAD = 1.5
"""A state replaces the shown one once it has this many times its share of the recent past."""
_FORGOTTEN = 0.002

Key = TypeVar("Key", bound=Hashable)


class StateAverage(Generic[Key]):
    """The state that has lately prevailed, and the average of some values over the samples in that state.

    A plain average of a clutch that has just opened gives values that no clutch could have together.
    """

    def __init__(self, state: Key, values: Sequence[float]) -> None:
        self.state = state
        self._weights = {state: 1.0}
        self._means = {state: list(values)}

    @property
    def values(self) -> Sequence[float]:
        """The averages in `state`."""
        return self._means[self.state]

    def add(self, state: Key, values: Sequence[float], seconds: float) -> None:
        """Take a sample that stands for a time greater than zero."""
        keep = exp(-seconds / AVERAGE_S)
        self._weights = weights = {
            other: weight * keep
            for other, weight in self._weights.items()
            if weight > _FORGOTTEN or other == self.state
        }
        weights[state] = weights.get(state, 0.0) + 1.0 - keep
        share = (1.0 - keep) / weights[state]
        self._means = means = {other: self._means.get(other, list(values)) for other in weights}
        means[state] = [old + (new - old) * share for old, new in zip(means[state], values, strict=True)]

    def choose(self) -> None:
        """Change `state`, if another clearly prevails."""
        leader = max(self._weights, key=self._weights.__getitem__)
        if self._weights[leader] > LEAD * self._weights[self.state]:
            self.state = leader
