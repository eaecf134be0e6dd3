"""Streams chunks of sound through one of SDL's channels, which plays one sound and queues one more."""

from collections.abc import Callable

import pygame

from racer.game.sound.mixer import ATTACK, pcm
from racer.game.sound.waveforms import Samples


class ChannelStream:
    """Keeps a channel supplied, and restarts it after a slow frame has let it run dry."""

    def __init__(self, channel: pygame.mixer.Channel) -> None:
        self._channel = channel
        self._stranded: pygame.mixer.Sound | None = None

    def feed(self, render: Callable[[], Samples], volume: float) -> None:
        """Queue chunks from `render` while there is room. Call it once a frame."""
        channel = self._channel
        # A sound that is queued just as the last one ends is never played, and the queue stays full for good.
        # An ordinary handover looks the same for a moment, so it must be seen in two frames running.
        queued = channel.get_queue()
        stranded = None if channel.get_busy() else queued
        if stranded is not None and stranded is self._stranded:
            channel.play(stranded)
        self._stranded = stranded
        channel.set_volume(volume)
        # An idle channel plays the first chunk at once, and so has room for a second.
        for _ in range(2):
            if channel.get_queue() is None:
                chunk = render()
                if not channel.get_busy():
                    chunk[:, : len(ATTACK)] *= ATTACK
                channel.queue(pygame.mixer.Sound(buffer=pcm(chunk)))

    def silence(self) -> None:
        """Mute what is still queued."""
        self._channel.set_volume(0.0)
