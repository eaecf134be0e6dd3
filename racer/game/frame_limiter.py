"""The limit on the frame rate."""

from time import perf_counter, sleep

MAX_FRAMES_PER_S = 144
"""vsync may not wait, so the main loop has a limit of its own."""


class FrameLimiter:
    """A timer that spaces frames evenly. pygame's `Clock` waits whole milliseconds, so its 144 is 160."""

    def __init__(self) -> None:
        self._due = perf_counter()

    def wait(self) -> None:
        """Sleep until the next frame is due. Oversleeping shortens the next wait; a slow frame does not."""
        now = perf_counter()
        self._due = max(self._due + 1 / MAX_FRAMES_PER_S, now)
        sleep(self._due - now)
