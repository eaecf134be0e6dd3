"""The quality of visual effects, which is chosen by the player or adapted to the machine's speed."""

from dataclasses import dataclass
from statistics import median

QUALITIES = {"high": 1.0, "medium": 0.6, "low": 0.3}
"""The fraction of the particles that is drawn at each quality."""
SLOW_S = 0.018
"""Median time to compute a frame above which automatic effects quality is lowered, in seconds."""
QUICK_S = 0.009
"""Median time to compute a frame below which automatic effects quality is raised, in seconds."""
FRAMES_JUDGED = 90
"""Number of frames that are measured before each adjustment of automatic quality."""


@dataclass(frozen=True)
class Effects:
    """The settings for visual effects that a frame is drawn with."""

    share: float = 1.0
    """The fraction of the particles to draw: one of the values of `QUALITIES`."""
    flashes: bool = True

    @property
    def low(self) -> bool:
        """Whether quality is so low that some tree branches, windows and rivals' headlights are omitted."""
        return self.share <= QUALITIES["low"]


class AutoQuality:
    """Chooses the effects quality from how long frames take, for the setting `effects = "auto"`.

    Frame times are reported only when the game runs in a window, so a screenshot always has high quality.
    """

    def __init__(self) -> None:
        self._step = 0
        self._frames: list[float] = []

    @property
    def quality(self) -> str:
        """The current quality's name: one of the keys of `QUALITIES`."""
        return list(QUALITIES)[self._step]

    def report(self, work_s: float) -> None:
        """Record the seconds spent computing one frame, and adjust the quality every `FRAMES_JUDGED` frames.

        The adjustment uses the median time, so one pause for loading has no effect.
        """
        self._frames.append(work_s)
        if len(self._frames) == FRAMES_JUDGED:
            typical_s = median(self._frames)
            self._frames = []
            if typical_s > SLOW_S:
                self._step = min(len(QUALITIES) - 1, self._step + 1)
            elif typical_s < QUICK_S:
                self._step = max(0, self._step - 1)
