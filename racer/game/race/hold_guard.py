"""Makes a control that costs something work only when it is held down, so that brushing it costs nothing."""

from collections.abc import Callable
from dataclasses import dataclass

HOLD_S = 0.6
HINT_S = 2.5
"""The hint stays on screen for this long after the control is let go."""
_LONGEST_FRAME_S = 0.1
"""A slower frame counts as this long, since the key's release may still be waiting in the queue."""


@dataclass
class Hold:
    """A control that has been pressed, and what it will do if it stays down."""

    hint: str
    is_held: Callable[[], bool]
    act: Callable[[], object]
    seconds: float = 0.0


class HoldGuard:
    """Times the hold of the costly control that was pressed last."""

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
        """Forget the control and its hint."""
        self._hold = None
        self._hint_s = 0.0

    def update(self, seconds: float) -> None:
        """Let real time pass, and act once the control has been held for `HOLD_S`."""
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
        """What to tell the player about the control, or ""."""
        return self._hint if self._hint_s > 0 else ""
