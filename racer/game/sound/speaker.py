"""Keeps the sound card fed. SDL's mixer has no pitch control, so short stretches are made and queued."""

from math import ceil

import numpy as np
import pygame

from racer.api import RaceEvent, clamp
from racer.game.sound import waves
from racer.game.sound.mix import Mix
from racer.race.race import Race
from racer.race.racer import Racer
from racer.race.world import apart
from racer.track.spline import Floats

STRETCH = 2560
"""Samples, about 58 ms. A channel queues only one, so a frame longer than this leaves a gap."""
RIVALS_HEARD = 2
LOUDEST_HIT = 14.0
"""m/s."""
_LOUDNESS = 26_000


class Speaker:
    """With no audio device it is silent, and `problem` says why."""

    def __init__(self) -> None:
        self.muted = False
        self.problem = ""
        self._mix = Mix()
        self._channel: pygame.mixer.Channel | None = None
        self._race: Race | None = None
        self._count, self._flying_s, self._time = 0, 0.0, 0.0
        try:
            pygame.mixer.init(waves.RATE, -16, 1, 512, allowedchanges=0)
            self._channel = pygame.mixer.Channel(0)
        except (pygame.error, NotImplementedError):
            self.problem = "there is no audio device, so the game is silent"

    def update(self, race: Race, own: Racer, running: bool) -> None:
        """Call it in every frame. It falls silent while the race is not `running`."""
        if self._channel is None:
            return
        if race is not self._race:
            self._race, self._count, self._flying_s = race, 0, 0.0
            race.listeners.append(self._hear)
        if running:
            self._watch(race, own)
        # An idle channel plays the first stretch at once, and so has room for a second.
        for _ in range(2):
            if self._channel.get_queue() is None:
                samples = self._stretch(race, own, running) * (0 if self.muted else _LOUDNESS)
                self._channel.queue(pygame.mixer.Sound(buffer=samples.astype(np.int16).tobytes()))

    def _stretch(self, race: Race, own: Racer, running: bool) -> Floats:
        if not running:
            return self._mix.render(STRETCH, None)
        others = sorted((r for r in race.racers if r is not own), key=lambda r: apart(r.vehicle, own.vehicle))
        return self._mix.render(STRETCH, race.frame(own), [race.frame(r) for r in others[:RIVALS_HEARD]])

    def _watch(self, race: Race, own: Racer) -> None:
        """The countdown and landings are not events, so they are noticed here."""
        count = max(0, ceil(-race.time))
        if count and count != self._count:
            self._mix.play(waves.beep(520, 0.16), 0.25)
        if self._flying_s > 0.3 and not own.vehicle.airborne:
            self._mix.play(waves.thump(0.25, 400), 0.5 * clamp(self._flying_s))
        self._flying_s = self._flying_s + race.time - self._time if own.vehicle.airborne else 0.0
        self._count, self._time = count, race.time

    def _hear(self, event: RaceEvent) -> None:
        if event.kind == "start" and self._count:
            self._mix.play(waves.beep(1040, 0.5), 0.25)
        elif event.player and event.kind in ("wall_hit", "car_hit"):
            sound = waves.thump(0.35, 1500 if event.kind == "wall_hit" else 800)
            self._mix.play(sound, 0.2 + 0.7 * clamp(event.value / LOUDEST_HIT))
        elif event.player and event.kind == "lap":
            self._mix.play(waves.beep(780, 0.25), 0.18)
