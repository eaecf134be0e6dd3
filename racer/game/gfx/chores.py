"""Jobs that need not be done in any particular frame, and so are left for frames with time to spare."""

from collections import deque
from collections.abc import Callable
from time import perf_counter
from typing import TypeAlias

Chore: TypeAlias = Callable[[], bool | None]
"""A function that does about a millisecond of work at most. It returns True if it has more to do."""

FRAMES_JUDGED = 30
SPARE_SHARE = 0.6
"""A frame has time to spare until it has taken longer than this share of recent frames."""
MAX_WAIT_FRAMES = 3
"""After this many frames with no time to spare, one chore is done anyway."""


class Chores:
    """A queue of chores, which take turns.

    Unless `deferred` is true, a chore is done as soon as it is added, so that headless pictures repeat.
    """

    def __init__(self) -> None:
        self.deferred = False
        self._waiting: deque[Chore] = deque()
        self._recent_s: deque[float] = deque(maxlen=FRAMES_JUDGED)
        self._frames_waited = 0

    def add(self, chore: Chore) -> None:
        """Queue a chore, unless it is already waiting."""
        if not self.deferred:
            while chore():
                pass
        elif chore not in self._waiting:
            self._waiting.append(chore)

    def run(self, frame_began: float) -> None:
        """Do chores at the end of a frame. `frame_began` is the `perf_counter` time at its start."""
        self._recent_s.append(perf_counter() - frame_began)
        deadline = frame_began + sorted(self._recent_s)[int(SPARE_SHARE * len(self._recent_s))]
        self._frames_waited += 1
        while self._waiting and (perf_counter() < deadline or self._frames_waited > MAX_WAIT_FRAMES):
            self._frames_waited = 0
            self.run_next()

    def run_next(self) -> None:
        """Give the chore that has waited longest its turn, if any is waiting."""
        if self._waiting:
            chore = self._waiting.popleft()
            if chore():
                self.add(chore)
