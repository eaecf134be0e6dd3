"""The rules of a race: its laps, countdown, time limit and joker penalty."""

from dataclasses import dataclass
from typing import Final

COUNTDOWN_S: Final = 3.0
REFEREE_TICKS: Final = 4
"""Number of ticks between updates of progress, laps and positions. Lap times are interpolated in between."""
SLOWEST_PACE: Final = 3.0
"""The slow average speed from which a race's time limit is calculated, in m/s.

The limit is the race distance divided by this speed, plus `PATIENCE_S`.
"""
PATIENCE_S: Final = 120.0
"""Time that is added to every race's time limit, in seconds."""
UNLIMITED_LAPS: Final = 9999
"""The lap count of a race that has no last lap, and that only its mode or its time limit can end."""
ENDLESS_MODE_S: Final = 600.0
"""Time limit, in seconds, for a game mode that has no laps and no time limit of its own.

It applies only when the race is run without a window.
"""
JOKER_PENALTY_S: Final = 30.0
"""Time penalty for each compulsory branch (joker lap) that a car never took, in seconds."""


@dataclass(frozen=True)
class Rules:
    """A race's laps, countdown and joker rule. If `laps` is None, laps are timed but no car finishes."""

    laps: int | None = 3
    countdown_s: float = COUNTDOWN_S
    jokers: bool = True
    """Whether each car must take the level's compulsory branches (joker laps)."""

    def time_limit(self, lap_length: float) -> float | None:
        """Return the seconds after which the race ends even with cars still running, or None for no limit."""
        return None if self.laps is None else PATIENCE_S + self.laps * lap_length / SLOWEST_PACE


FREE_DRIVE: Final = Rules(laps=None, countdown_s=0.0, jokers=False)
