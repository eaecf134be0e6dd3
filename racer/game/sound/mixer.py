"""The stereo mixer. Pitch and volume glide across each chunk of samples, so that nothing clicks."""

from collections.abc import Hashable
from dataclasses import dataclass
from math import cos, pi, sin, sqrt, tau
from typing import NamedTuple

import numpy as np

from racer.api import clamp
from racer.game.sound import waveforms
from racer.game.sound.waveforms import CYCLE, NOISE_SAMPLES, RATE, Samples, as_samples

CHUNK_SAMPLES = 2560
CHUNK_S = CHUNK_SAMPLES / RATE
"""About 58 ms. A channel queues only one chunk, so a frame longer than this can leave a gap."""
MAX_ONE_SHOTS = 24
INAUDIBLE = 8e-4
LIMIT, CEILING = 0.8, 0.95
"""The limiter turns the mix down to peak at `LIMIT`. What it misses is rounded off below `CEILING`."""
RELEASE_PER_CHUNK = 0.06
SPEECH_GAIN, DUCKING = 0.85, 0.6
"""At full volume: the gain of speech, and the share of the effects' volume that gives way to it."""
STUTTER_HZ = 15.0

RAMP = np.linspace(0, 1, CHUNK_SAMPLES, dtype=np.float32)
ATTACK = np.minimum(1, RAMP * 20)
"""A ramp of 3 ms."""
_STEPS = np.arange(1.0, CHUNK_SAMPLES + 1)
_GLIDE = as_samples([np.ones(CHUNK_SAMPLES), _STEPS, _STEPS**2 / (2 * CHUNK_SAMPLES)])
"""What a loop's position, its rate and the change in its rate each add to its position at every sample."""


class Gains(NamedTuple):
    """The volume of a sound in each speaker."""

    left: float
    right: float

    @classmethod
    def panned(cls, pan: float, gain: float = 1.0) -> "Gains":
        """Gains of constant power, with `pan` from -1 at the left to 1 at the right."""
        angle = (clamp(pan, -1, 1) + 1) * pi / 4
        return cls(sqrt(2) * gain * cos(angle), sqrt(2) * gain * sin(angle))

    def scaled(self, gain: float) -> "Gains":
        """The same direction, with the volume multiplied."""
        return Gains(self.left * gain, self.right * gain)


CENTER, SILENT = Gains(1.0, 1.0), Gains(0.0, 0.0)


class LoopSettings(NamedTuple):
    """How a wavetable is to sound by the end of a chunk."""

    table: Samples
    rate: float
    """Samples of the table for each sample of sound."""
    gains: Gains
    roughness: float = 0.0
    """How much noise modulates it."""
    stutter: float = 0.0
    """How deeply it is chopped, 0..1, as by a rev limiter."""


@dataclass
class _Loop:
    """An oscillator's settings and position at the end of the last chunk."""

    settings: LoopSettings
    position: float

    def render(self, wanted: LoopSettings) -> Samples:
        before, size = self.settings, len(wanted.table)
        positions = as_samples((self.position, before.rate, wanted.rate - before.rate)) @ _GLIDE
        self.settings, self.position = wanted, float(positions[-1]) % size
        # A cycle is sampled finely enough to need no interpolation, and in noise the error is more noise.
        indexes = positions.astype(np.int64) & (size - 1)
        samples = wanted.table.take(indexes)
        if before.table is not wanted.table:
            old = before.table.take(indexes)
            samples = old + (samples - old) * RAMP
        return samples


class Mixer:
    """Mixes loops, one-shot sounds and speech into stereo chunks that never clip.

    A loop must be requested for each chunk. If it is not, it fades out.
    """

    def __init__(self) -> None:
        self._loops: dict[Hashable, _Loop] = {}
        self._wanted: dict[Hashable, LoopSettings] = {}
        self._one_shots: list[tuple[Samples, Gains, int]] = []
        """Each with the samples to wait before it."""
        self._speech = as_samples([])
        self._rendered = self._started = 0
        self._effects_gain = self._limiter_gain = 1.0

    def loop(self, key: Hashable, settings: LoopSettings) -> None:
        """Sound a loop in the next chunk, continuing from any that had this key in the last."""
        if max(settings.gains) > INAUDIBLE:
            self._wanted[key] = settings

    def note(self, key: Hashable, table: Samples, hz: float, gains: Gains) -> None:
        """Loop a table of one cycle at a pitch."""
        self.loop(key, LoopSettings(table, hz * CYCLE / RATE, gains))

    def play(self, sound: Samples, gains: Gains, delay: float = 0.0) -> None:
        """Start a one-shot sound, `delay` of the way through the next chunk."""
        if max(gains) > INAUDIBLE:
            wait = min(CHUNK_SAMPLES - 1, int(delay * CHUNK_SAMPLES))
            self._one_shots = [*self._one_shots[1 - MAX_ONE_SHOTS :], (sound, gains, wait)]

    def say(self, speech: Samples) -> None:
        """Add speech after any that is still playing."""
        self._speech = np.concatenate([self._speech, speech])

    def stop_speech(self) -> None:
        """Fade out any speech over the next chunk."""
        rest = self._speech[:CHUNK_SAMPLES]
        self._speech = rest * (1 - RAMP[: len(rest)])

    def render(self, speech_gain: float = 1.0) -> Samples:
        """The next chunk, as a row for each speaker, within `CEILING`."""
        mix, waiting = self._render_loops(), []
        for sound, gains, wait in self._one_shots:
            part = sound[: CHUNK_SAMPLES - wait]
            mix[:, wait : wait + len(part)] += as_samples(gains)[:, None] * part
            if len(part) < len(sound):
                waiting.append((sound[len(part) :], gains, 0))
        self._one_shots = waiting
        speech, self._speech = self._speech[:CHUNK_SAMPLES], self._speech[CHUNK_SAMPLES:]
        before = self._effects_gain
        self._effects_gain = 1 - DUCKING * speech_gain if len(speech) else min(1.0, before + 0.1)
        mix *= before + (self._effects_gain - before) * RAMP
        mix[:, : len(speech)] += speech_gain * SPEECH_GAIN * speech
        self._rendered += CHUNK_SAMPLES
        return self._limit(mix)

    def _render_loops(self) -> Samples:
        wanted, self._wanted = self._wanted, {}
        for key in [key for key in wanted if key not in self._loops]:
            # Two loops of one table would comb-filter each other if they began at the same place.
            self._started += 1
            self._loops[key] = _Loop(wanted[key]._replace(gains=SILENT), self._started * 7919 % CYCLE * 15.0)
        rows = np.empty((len(self._loops), CHUNK_SAMPLES), np.float32)
        starts, ends = np.empty((2, 2, len(self._loops)), np.float32)
        grit = waveforms.grit().take((self._rendered + np.arange(CHUNK_SAMPLES)) & (NOISE_SAMPLES - 1))
        for row, (key, loop) in enumerate(self._loops.items()):
            before = loop.settings
            after = wanted.get(key) or before._replace(gains=SILENT)
            rows[row], starts[:, row], ends[:, row] = loop.render(after), before.gains, after.gains
            if after.roughness:
                rows[row] *= 1 + after.roughness * grit
            if before.stutter or after.stutter:
                cut = np.clip(0.5 + 2 * np.sin(tau * STUTTER_HZ / RATE * (self._rendered + _STEPS)), 0, 1)
                rows[row] *= 1 - (before.stutter + (after.stutter - before.stutter) * RAMP) * cut
        self._loops = {key: loop for key, loop in self._loops.items() if key in wanted}
        return starts @ rows + ((ends - starts) @ rows) * RAMP

    def _limit(self, mix: Samples) -> Samples:
        peak, before = float(np.abs(mix).max()), self._limiter_gain
        self._limiter_gain = after = min(1.0, LIMIT / max(peak, INAUDIBLE), before + RELEASE_PER_CHUNK)
        if min(before, after) < 1:
            mix *= before + (after - before) * (ATTACK if after < before else RAMP)
            over = np.maximum(np.abs(mix) - LIMIT, 0)
            mix -= np.sign(mix) * (over - (CEILING - LIMIT) * np.tanh(over / (CEILING - LIMIT)))
        return mix


def pcm(chunk: Samples) -> bytes:
    """A chunk as interleaved 16-bit samples."""
    return (chunk.T * 32767).astype(np.int16).tobytes()
