"""How much of the effects is drawn: the player's choice, or what the machine can keep up with."""

from dataclasses import dataclass
from statistics import median

QUALITIES = {"high": 1.0, "medium": 0.6, "low": 0.3}
"""The share of the particles that each draws."""
SLOW_S, QUICK_S = 0.018, 0.009
"""A frame's work takes over the first on a slow machine, and under the second with time to spare."""
FRAMES_JUDGED = 90


@dataclass(frozen=True)
class Effects:
    """What a picture is drawn with."""

    share: float = 1.0
    """One of `QUALITIES`."""
    flashes: bool = True

    @property
    def low(self) -> bool:
        """Whether details are left out too: some boughs, windows, and rivals' beams."""
        return self.share <= QUALITIES["low"]


class AutoQuality:
    """The quality of `effects = "auto"`. Only a window reports its frames, so a screenshot has `high`."""

    def __init__(self) -> None:
        self._step = 0
        self._frames: list[float] = []

    @property
    def quality(self) -> str:
        """One of `QUALITIES`."""
        return list(QUALITIES)[self._step]

    def report(self, work_s: float) -> None:
        """Note how long a frame's work took. The median decides, so a pause for loading does not."""
        self._frames.append(work_s)
        if len(self._frames) == FRAMES_JUDGED:
            usual, self._frames = median(self._frames), []
            self._step = max(0, min(len(QUALITIES) - 1, self._step + (usual > SLOW_S) - (usual < QUICK_S)))
