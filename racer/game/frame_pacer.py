"""Spaces frames evenly at the display's refresh rate, and says how much time each should show."""

from collections import deque
from statistics import median
from time import perf_counter, sleep

USUAL_RATE = 60
"""The refresh rate that is assumed if the system reports none, in Hz."""
EARLY_SHARE = 0.1
"""The share of a refresh by which a frame may end early and still count as having waited for the display."""
FRAMES_JUDGED = 15
CATCH_UP = 0.1
"""The share of the difference between real time and shown time that each frame makes up."""


class FramePacer:
    """The main loop's timer. `rate` is the display's refresh rate in Hz, or 0 if it is not known.

    pygame's `Clock` is not used because it waits in whole milliseconds, so asking it for 144 frames a second
    gives about 160.
    """

    def __init__(self, rate: int) -> None:
        self.rate = rate
        self._due = perf_counter()
        self._before = self._due
        self._recent: deque[float] = deque(maxlen=FRAMES_JUDGED)
        self._owed_s = 0.0

    def wait(self) -> None:
        """Sleep until the next frame is due, unless presenting the last one has already waited for that.

        If a sleep lasts too long, the next one is shortened to make up for it. Time lost to a slow frame is
        not made up.
        """
        period = 1 / (self.rate or USUAL_RATE)
        now = perf_counter()
        self._due += period
        if self._due - now > EARLY_SHARE * period:
            sleep(self._due - now)
        else:
            self._due = now

    def frame_seconds(self) -> float:
        """Return the time by which the game should advance in this frame.

        A display shows frames at even intervals, however unevenly the loop wakes. So the result is a whole
        number of typical frames, with a small correction that keeps the total equal to real time.
        """
        now = perf_counter()
        self._recent.append(now - self._before)
        self._owed_s += now - self._before
        self._before = now
        typical = median(self._recent)
        even = typical * max(1, round(self._owed_s / typical)) if typical else self._owed_s
        seconds = max(0.0, even + CATCH_UP * (self._owed_s - even))
        self._owed_s -= seconds
        return seconds
