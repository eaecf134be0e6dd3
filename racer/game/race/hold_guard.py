"""Guards costly controls, such as restart, against accidental taps by requiring them to be held."""

from collections.abc import Callable
from dataclasses import dataclass

HOLD_S = 0.6
HINT_S = 2.5
"""Seconds for which the "Hold KEY to ..." hint stays on screen after an early release."""
_LONGEST_FRAME_S = 0.1
"""The most time that one frame can add to how long a control has been held, in seconds.

After a slow frame, the control may already have been released, with that event still in the queue.
"""


@dataclass
class Hold:
    """A control that is being held down, and the action to run if it stays down."""

    hint: str
    is_held: Callable[[], bool]
    act: Callable[[], object]
    seconds: float = 0.0


class HoldGuard:
    """Runs a costly action, such as a restart, only once its control has been held for `HOLD_S`."""

    def __init__(self) -> None:
        self._hold: Hold | None = None
        self._hint = ""
        self._hint_s = 0.0

    def begin(self, hold: Hold) -> None:
        """Start timing a control that has just been pressed."""
        self._hold = hold
        self._hint = hold.hint
        self._hint_s = HINT_S

    def cancel(self) -> None:
        """Stop timing the control, and hide its hint."""
        self._hold = None
        self._hint_s = 0.0

    def update(self, seconds: float) -> None:
        """Add `seconds` to the hold, and run the action once the control has been held for `HOLD_S`."""
        hold = self._hold
        if hold is None or not hold.is_held():
            self._hold = None
            self._hint_s -= seconds
            return
        hold.seconds += min(seconds, _LONGEST_FRAME_S)
        if hold.seconds >= HOLD_S:
            self.cancel()
            hold.act()

    @property
    def hint(self) -> str:
        """The status line that tells the player to hold the control, or "" if none is due."""
        return self._hint if self._hint_s > 0 else ""
