"""Waiting for another thread or process, by a condition and never for a fixed time."""

import time

PATIENCE_S = 120
"""Seconds after which a wait fails. It only keeps a broken test from hanging, so it is generous."""


def wait_until(is_done):
    """Call `is_done` repeatedly until its result is true."""
    deadline = time.monotonic() + PATIENCE_S
    while not is_done():
        assert time.monotonic() < deadline
        time.sleep(0.005)
