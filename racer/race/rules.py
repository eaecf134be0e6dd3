"""The rules of a race: its laps, countdown, time limit and joker penalty."""

from dataclasses import dataclass
from typing import Final

COUNTDOWN_S: Final = 3.0
REFEREE_TICKS: Final = 4
"""Progress, laps and positions are judged every this many ticks. Times are interpolated between."""
SLOWEST_PACE: Final = 3.0
"""m/s. A race is called off once a car at this pace would have finished."""
PATIENCE_S: Final = 120.0
UNLIMITED_LAPS: Final = 9999
"""The laps of a race that is judged as any other, but that only its mode or its time limit ends."""
ENDLESS_MODE_S: Final = 600.0
"""With no window, a mode that has neither laps nor a time limit is stopped after this long."""
JOKER_PENALTY_S: Final = 30.0
"""For each compulsory branch that a car never took."""


@dataclass(frozen=True)
class Rules:
    """A race's laps, countdown and joker rule. With `laps` of None, laps are timed and nobody finishes."""

    laps: int | None = 3
    countdown_s: float = COUNTDOWN_S
    jokers: bool = True
    """Compulsory branches must be taken."""

    def time_limit(self, lap_length: float) -> float | None:
        """When a race that still has cars running is over."""
        return None if self.laps is None else PATIENCE_S + self.laps * lap_length / SLOWEST_PACE


FREE_DRIVE: Final = Rules(laps=None, countdown_s=0.0, jokers=False)
