"""Jobs that need not be done in any particular frame, and so are left for frames with time to spare."""

from collections import deque
from collections.abc import Callable
from statistics import median
from time import perf_counter
from typing import TypeAlias

Chore: TypeAlias = Callable[[], bool | None]
"""A method or function that does about a millisecond of work at most. It returns True if it has more."""

FRAMES_JUDGED = 60
UPDATES_JUDGED = 10
"""An update is compared with only this many, so that a heavy one still stands out when all become slower."""
ALLOWANCE = 1.15
"""Chores may make a frame this many times as long as the median of recent frames without their chores."""
HEAVY = 1.2
"""A frame is heavy if its update takes this many times the median, as it does when it saves a snapshot."""
URGENCY = 0.03
"""For each frame that a chore has waited, the share by which it may overrun that allowance."""
COST_MEMORY = 0.9
"""The share of a chore's expected cost that is left after a quick turn."""
MAX_COST_S = 0.002
"""The limit on an expected cost, so that one slow turn does not keep a chore waiting for seconds."""


class Chores:
    """A queue of chores, which take turns.

    Unless `deferred` is true, a chore is done as soon as it is added, so that headless pictures repeat.
    """

    def __init__(self) -> None:
        self.deferred = False
        self._waiting: dict[Chore, int] = {}
        """The chores in the order of their turns, each with the number of frames that it has waited."""
        self._costs_s: dict[str, float] = {}
        """The time that a turn is expected to take, by the name of the chore's function."""
        self._frames_s: deque[float] = deque(maxlen=FRAMES_JUDGED)
        self._updates_s: deque[float] = deque(maxlen=UPDATES_JUDGED)
        self._is_busy = False
        self.is_heavy = False
        """Whether work that can wait for one frame should. It is never true for two frames in a row."""

    def add(self, chore: Chore) -> None:
        """Queue a chore, unless it is already waiting."""
        if self.deferred:
            self._waiting.setdefault(chore, 0)
        else:
            while chore():
                pass

    def note_update(self, seconds: float) -> None:
        """Note how long this frame's update took. Call this before the frame is drawn."""
        self._updates_s.append(seconds)
        usual_s = median(self._updates_s)
        self._is_busy = seconds > usual_s
        self.is_heavy = self.deferred and seconds > HEAVY * usual_s and not self.is_heavy

    def claim_frame(self) -> bool:
        """Return whether some drawing that could wait should be done in this frame.

        Only a frame with a light update has room, and only for the first caller.
        """
        has_room = not (self.deferred and self._is_busy)
        self._is_busy = True
        return has_room

    def run(self, frame_began: float) -> None:
        """Do the chores that fit at the end of a frame, whose start was at this `perf_counter` time."""
        self._frames_s.append(perf_counter() - frame_began)
        allowed_s = ALLOWANCE * median(self._frames_s)
        while chore := self._next_to_fit(perf_counter() - frame_began, allowed_s):
            self._give_turn(chore)
        for chore in self._waiting:
            self._waiting[chore] += 1

    def _next_to_fit(self, spent_s: float, allowed_s: float) -> Chore | None:
        for chore, frames in self._waiting.items():
            if spent_s + self._costs_s.get(chore.__qualname__, 0.0) < allowed_s * (1 + URGENCY * frames):
                return chore
        return None

    def run_next(self) -> None:
        """Give the chore that has waited longest its turn, if any is waiting."""
        if self._waiting:
            self._give_turn(next(iter(self._waiting)))

    def _give_turn(self, chore: Chore) -> None:
        del self._waiting[chore]
        began = perf_counter()
        if chore():
            self.add(chore)
        name = chore.__qualname__
        cost_s = min(perf_counter() - began, MAX_COST_S)
        self._costs_s[name] = max(cost_s, COST_MEMORY * self._costs_s.get(name, 0.0))
