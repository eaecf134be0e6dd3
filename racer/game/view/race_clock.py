"""Turns real time into ticks, at full speed, slowed, frozen, or one at a time."""

from collections.abc import Callable

from racer.vehicle.constants import DT

MAX_FRAME_S = 0.1
"""After a longer stall the race runs slow, instead of leaping ahead."""
SPEEDS = (1.0, 0.25, 0.05)


class RaceClock:
    """A fixed-step clock. A tick's size never changes, so the race is the same at any frame rate."""

    def __init__(self) -> None:
        self.frozen = False
        self.speed = SPEEDS[0]
        self._owed_s = 0.0
        self._steps = 0

    def slow_down(self) -> None:
        """Go to the next speed, and from the slowest back to full."""
        self.speed, self.frozen = SPEEDS[(SPEEDS.index(self.speed) + 1) % len(SPEEDS)], False

    def step(self) -> None:
        """Freeze, and then allow one tick."""
        self._steps += self.frozen
        self.frozen = True

    def advance(self, seconds: float) -> tuple[int, float]:
        """The ticks to run for this much real time, and the race time that has passed."""
        if self.frozen:
            steps, self._steps = self._steps, 0
            return steps, steps * DT
        seconds = min(seconds, MAX_FRAME_S) * self.speed
        ticks, self._owed_s = divmod(self._owed_s + seconds, DT)
        return int(ticks), seconds

    @property
    def blend(self) -> float:
        """How far the picture is from the tick before last to the last."""
        return 1.0 if self.frozen else self._owed_s / DT

    def label(self, control_for: Callable[[str], str]) -> str:
        """What to tell the player, if time is not running as usual."""
        if self.frozen:
            return f"Frozen.   Step a tick: {control_for('step')}   Go on: {control_for('freeze')}"
        return f"Slow motion, {self.speed:g} x" if self.speed < 1 else ""
