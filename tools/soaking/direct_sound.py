"""Makes the game's sound in the tester's own process, so that a fault in it is raised where it is seen."""

import pickle

from racer.game.sound.audio_output import MOMENT_S
from racer.game.sound.messages import SoundMessage
from racer.game.sound.speakers import Speakers


class DirectSoundLink:
    """A stand-in for `SoundLink`, which acts on each message at once."""

    def __init__(self) -> None:
        self._speakers = Speakers()

    def send(self, message: SoundMessage) -> None:
        """Act on a copy of `message`, and make any sound that is due."""
        self._speakers.take(pickle.loads(pickle.dumps(message)))
        self._speakers.feed(MOMENT_S)

    def problem(self) -> str:
        """Return "", since there is no process that could end."""
        return ""
