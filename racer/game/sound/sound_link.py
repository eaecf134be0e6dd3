"""The game's end of the pipe to the sound process."""

import pickle
from contextlib import suppress

from racer.game.render.helper_process import start_helper
from racer.game.sound.messages import SoundMessage
from racer.game.sound.sound_process import NO_DEVICE, serve


class SoundLink:
    """Starts the sound process, and passes messages to it."""

    def __init__(self) -> None:
        self._process = start_helper(serve, can_wait=False)

    def send(self, message: SoundMessage) -> None:
        """Send a message. It is lost if the process has ended, which `problem` then explains."""
        assert self._process.stdin
        with suppress(OSError):
            pickle.dump(pickle.dumps(message), self._process.stdin)
            self._process.stdin.flush()

    def problem(self) -> str:
        """Return why the process has ended, or "" if it is running."""
        status = self._process.poll()
        if status is None:
            return ""
        cause = "there is no audio device" if status == NO_DEVICE else "the sound has stopped unexpectedly"
        return f"{cause}, so the game is silent"

    def close(self) -> None:
        """End the process."""
        with suppress(OSError), self._process:
            self._process.kill()
