"""Converts real time to simulation ticks: at full speed, in slow motion, or one tick at a time."""

from collections.abc import Callable

from racer.vehicle.constants import DT

MAX_FRAME_S = 0.1
"""Maximum real time that is simulated for one drawn frame, in seconds.

If a frame takes longer, the race slows down instead of catching up.
"""
SPEEDS = (1.0, 0.25, 0.05)


class RaceClock:
    """A fixed-step clock. A tick's size never changes, so the race is the same at any frame rate."""

    def __init__(self) -> None:
        self.frozen = False
        self.speed = SPEEDS[0]
        self._owed_s = 0.0
        self._steps = 0

    def slow_down(self) -> None:
        """Change to the next slower speed, or from the slowest back to full speed."""
        self.speed = SPEEDS[(SPEEDS.index(self.speed) + 1) % len(SPEEDS)]
        self.frozen = False

    def step(self) -> None:
        """Freeze the clock. If it is already frozen, allow one tick."""
        if self.frozen:
            self._steps += 1
        self.frozen = True

    def advance(self, seconds: float) -> tuple[int, float]:
        """Advance the clock by `seconds` of real time, and return (ticks to run, race seconds passed)."""
        if self.frozen:
            steps = self._steps
            self._steps = 0
            return steps, steps * DT
        seconds = min(seconds, MAX_FRAME_S) * self.speed
        ticks, self._owed_s = divmod(self._owed_s + seconds, DT)
        return int(ticks), seconds

    @property
    def blend(self) -> float:
        """How far to interpolate the picture from the previous tick to the latest, from 0 to 1."""
        return 1.0 if self.frozen else self._owed_s / DT

    def label(self, control_for: Callable[[str], str]) -> str:
        """Return a status line if the clock is frozen or slowed, or "" at normal speed.

        `control_for` takes an action's name, such as "step", and returns the name of the control to show for
        it.
        """
        if self.frozen:
            return f"Frozen.   Step a tick: {control_for('step')}   Go on: {control_for('freeze')}"
        return f"Slow motion, {self.speed:g} x" if self.speed < 1 else ""
