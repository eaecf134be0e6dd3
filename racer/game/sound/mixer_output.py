"""Audio output. SDL's mixer has no pitch control, so short chunks are synthesised and queued."""

from collections.abc import Sequence
from math import ceil, dist

import numpy as np
import pygame

from racer.api import RaceEvent, clamp
from racer.game.sound import waveforms
from racer.game.sound.engine_and_tyre_synth import Synth
from racer.replay.race_source import RaceSource
from racer.track.spline import Floats

CHUNK_SAMPLES = 2560
"""Samples, about 58 ms. A channel queues only one, so a frame longer than this leaves a gap."""
RIVALS_HEARD = 2
FULL_VOLUME_HIT_SPEED = 14.0
"""m/s."""
LANDING_M = 0.3
_LOUDNESS = 30_000
_BLIPS = {"move": (660, 0.035, 0.06), "choose": (990, 0.07, 0.1), "back": (440, 0.07, 0.08)}
"""Pitch, seconds and gain."""


class AudioOutput:
    """Streams the synthesiser's output to the sound card.

    It is silent until it is opened. In each frame, call `listen` if there is a race to hear, and then `feed`.
    """

    def __init__(self) -> None:
        self.muted = False
        self._synth = Synth()
        self._channel: pygame.mixer.Channel | None = None
        self._heard: tuple[RaceSource, Sequence[int]] | None = None
        self._count = 0
        self._highest: dict[int, float] = {}
        """How high each player's car has been in its present flight."""

    def open(self) -> str:
        """Start the sound card. Returns what went wrong, if anything."""
        try:
            pygame.mixer.init(waveforms.RATE, -16, 1, 512, allowedchanges=0)
            self._channel = pygame.mixer.Channel(0)
        except (pygame.error, NotImplementedError):
            return "there is no audio device, so the game is silent"
        return ""

    def listen(self, source: RaceSource, cars: Sequence[int]) -> None:
        """Hear this frame from the first of `cars`. The engines of the rest are heard wherever they are."""
        self._heard = source, cars
        # The countdown and landings are not events, so they are noticed here.
        count = max(0, ceil(-source.time))
        if count and count != self._count:
            self._play(waveforms.beep(520, 0.16), 0.25)
        elif self._count == 1 and not count:
            self._play(waveforms.beep(1040, 0.5), 0.25)
        self._count = count
        for car in cars:
            height, highest = source.poses[car].height, self._highest.get(car, 0.0)
            if highest > LANDING_M > 3 * height and not source.entrants[car].hovers:
                self._play(waveforms.thump(0.25, 400), 0.5 * clamp(highest))
            self._highest[car] = max(highest, height) * (3 * height >= LANDING_M)

    def on_event(self, event: RaceEvent) -> None:
        """Play the sound of a race event, if it has one."""
        if event.player and event.kind in ("wall_hit", "car_hit"):
            sound = waveforms.thump(0.35, 1500 if event.kind == "wall_hit" else 800)
            self._play(sound, 0.2 + 0.7 * clamp(event.value / FULL_VOLUME_HIT_SPEED))
        elif event.player and event.kind == "lap":
            self._play(waveforms.beep(780, 0.25), 0.18)

    def blip(self, kind: str) -> None:
        """Play a menu sound."""
        hz, seconds, gain = _BLIPS[kind]
        self._play(waveforms.beep(hz, seconds), gain)

    def _play(self, sound: Floats, gain: float) -> None:
        if self._channel:
            self._synth.play(sound, gain)

    def feed(self, volume: float, engine_volume: float) -> None:
        """Queue more sound if there is room."""
        self._synth.engine_gain = engine_volume
        # An idle channel plays the first chunk at once, and so has room for a second.
        for _ in range(2):
            if self._channel and self._channel.get_queue() is None:
                samples = self._render_chunk() * (0 if self.muted else _LOUDNESS * volume)
                self._channel.queue(pygame.mixer.Sound(buffer=samples.astype(np.int16).tobytes()))
        self._heard = None

    def _render_chunk(self) -> Floats:
        if self._heard is None:
            return self._synth.render(CHUNK_SAMPLES, None)
        source, cars = self._heard
        poses = source.poses
        others = sorted(
            set(range(len(poses))) - set(cars), key=lambda car: dist(poses[car][:2], poses[cars[0]][:2])
        )
        rivals, partners = (
            [f for f in map(source.frame, some) if f] for some in (others[:RIVALS_HEARD], cars[1:])
        )
        return self._synth.render(CHUNK_SAMPLES, source.frame(cars[0]), rivals, partners)
