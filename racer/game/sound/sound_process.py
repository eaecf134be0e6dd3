"""The process that owns the sound card, so that sound and frames do not wait for each other."""

import os
import pickle
import sys
import threading
from collections import deque
from contextlib import suppress
from time import perf_counter, sleep

NO_DEVICE = 3
"""The process's exit status if there is no sound card."""
FEED_EVERY_S = 0.006


def _read_messages(pipe: int, inbox: deque[bytes]) -> None:
    """Empty the pipe as it fills, so that the game never waits to write. End the process when it closes."""
    with suppress(EOFError, OSError, pickle.UnpicklingError), os.fdopen(pipe, "rb") as stream:
        while True:
            inbox.append(pickle.load(stream))
    os._exit(0)


def _play(inbox: deque[bytes]) -> None:
    """Open the sound card, and act on the messages in `inbox` for ever."""
    # These take a while to import, and the game may already be writing.
    import pygame

    from racer.game.sound.speakers import Speakers

    try:
        speakers = Speakers()
    except (pygame.error, NotImplementedError):
        sys.exit(NO_DEVICE)
    before = perf_counter()
    while True:
        while inbox:
            speakers.take(pickle.loads(inbox.popleft()))
        now = perf_counter()
        speakers.feed(now - before)
        before = now
        sleep(FEED_EVERY_S)


def serve() -> None:
    """Play sound until standard input is closed, which happens however the game ends.

    Each item of the input is the pickle of a `SoundMessage`, pickled again as bytes.
    """
    inbox: deque[bytes] = deque()
    # On Windows, importing numpy hangs while a thread waits on standard input, so the pipe is moved.
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=_read_messages, args=(pipe, inbox), daemon=True).start()
    _play(inbox)
