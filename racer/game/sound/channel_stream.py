"""Streams chunks of sound through one of SDL's channels, which plays one sound and queues one more."""

from collections.abc import Callable

import pygame

from racer.game.sound.mixer import ATTACK, pcm
from racer.game.sound.waveforms import Samples


class ChannelStream:
    """Keeps an SDL channel supplied with sound, and restarts the channel if it runs dry."""

    def __init__(self, channel: pygame.mixer.Channel) -> None:
        self._channel = channel
        self._stranded: pygame.mixer.Sound | None = None

    @property
    def plays_its_last(self) -> bool:
        """Whether a chunk is playing, and there is none to follow it."""
        return self._channel.get_busy() and self._channel.get_queue() is None

    def feed(self, render: Callable[[], Samples], volume: float) -> None:
        """Queue chunks of sound from `render` while the channel has room. Call this often."""
        channel = self._channel
        # SDL never plays a sound that is queued just as the previous one ends, and the queue then stays full.
        # A normal handover looks the same for a moment, so restart only if two calls in a row show this.
        queued = channel.get_queue()
        stranded = None if channel.get_busy() else queued
        if stranded is not None and stranded is self._stranded:
            channel.play(stranded)
        self._stranded = stranded
        channel.set_volume(volume)
        # An idle channel starts the first chunk immediately, which leaves room for a second.
        for _ in range(2):
            if channel.get_queue() is None:
                chunk = render()
                if not channel.get_busy():
                    chunk[:, : len(ATTACK)] *= ATTACK
                channel.queue(pygame.mixer.Sound(buffer=pcm(chunk)))

    def silence(self) -> None:
        """Mute the channel, including any sound that is still queued."""
        self._channel.set_volume(0.0)
