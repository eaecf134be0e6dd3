"""The stereo mixer. Pitch and volume glide across each chunk of samples, so that nothing clicks."""

from collections.abc import Hashable
from dataclasses import dataclass
from math import cos, pi, sin, sqrt, tau
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from racer.api import clamp
from racer.game.sound import waveforms
from racer.game.sound.waveforms import CYCLE, NOISE_SAMPLES, RATE, Samples, as_samples

CHUNK_SAMPLES = 2560
CHUNK_S = CHUNK_SAMPLES / RATE
"""Duration of one chunk, the block of audio that the mixer renders at a time, in seconds.

SDL queues only one chunk ahead, so a chunk that takes longer than this to make leaves a gap.
"""
MAX_ONE_SHOTS = 24
INAUDIBLE = 8e-4
LIMIT = 0.8
"""Peak amplitude above which the mixer turns its whole output down, where 1 is full scale."""
CEILING = 0.95
"""Maximum amplitude of the mixer's output, where 1 is full scale.

Peaks that still exceed `LIMIT` after the volume is turned down are rounded off to stay below this.
"""
RELEASE_PER_CHUNK = 0.06
SPEECH_GAIN = 0.85
"""Gain of the co-driver's speech at full volume."""
DUCKING = 0.7
"""Fraction by which sound effects are turned down while the co-driver speaks at full volume."""
STUTTER_HZ = 15.0

RAMP = np.linspace(0, 1, CHUNK_SAMPLES, dtype=np.float32)
ATTACK = np.minimum(1, RAMP * 20)
"""Volume multipliers for one chunk of audio, which rise from 0 to 1 in its first 3 ms."""
_INDEXES = np.arange(CHUNK_SAMPLES)
_STEPS = np.arange(1.0, CHUNK_SAMPLES + 1)
_GLIDE = as_samples([np.ones(CHUNK_SAMPLES), _STEPS, _STEPS**2 / (2 * CHUNK_SAMPLES)])
"""Matrix that gives a looping sound's wavetable position at each sample of a chunk of audio.

Multiply the vector (starting position, starting playback rate, change in rate over the chunk) by it.
"""


class Gains(NamedTuple):
    """The volume of a sound in each speaker."""

    left: float
    right: float

    @classmethod
    def panned(cls, pan: float, gain: float = 1.0) -> "Gains":
        """Return constant-power stereo gains for a `pan` from -1 (left) to 1 (right)."""
        angle = (clamp(pan, -1, 1) + 1) * pi / 4
        return cls(sqrt(2) * gain * cos(angle), sqrt(2) * gain * sin(angle))

    def scaled(self, gain: float) -> "Gains":
        """Return a copy with both speakers' volumes multiplied by `gain`."""
        return Gains(self.left * gain, self.right * gain)


CENTER = Gains(1.0, 1.0)
SILENT = Gains(0.0, 0.0)


class LoopSettings(NamedTuple):
    """The wavetable, pitch and volume that a looping sound should reach by the end of a chunk."""

    table: Samples
    rate: float
    """Playback speed, in wavetable samples per output sample."""
    gains: Gains
    roughness: float = 0.0
    """How strongly random noise varies the looping sound's volume. 0 gives a steady volume."""
    stutter: float = 0.0
    """How deeply the sound is rapidly cut, as by a rev limiter: 0 is not at all, and 1 is to silence."""
    interpolated: bool = False
    """Whether to read between the table's samples. It is slower, but a bright table aliases without it."""


def _read(table: Samples, indexes: NDArray[np.int64], fractions: Samples | None) -> Samples:
    """Return the samples of `table` at `indexes`, interpolated towards the next ones by any `fractions`."""
    samples = table.take(indexes)
    if fractions is None:
        return samples
    return samples + (table.take(indexes + 1, mode="wrap") - samples) * fractions


@dataclass
class _Loop:
    """A looping sound's settings and wavetable position at the end of the previous chunk of audio."""

    settings: LoopSettings
    position: float

    def render(self, wanted: LoopSettings) -> Samples:
        before = self.settings
        size = len(wanted.table)
        positions = as_samples((self.position, before.rate, wanted.rate - before.rate)) @ _GLIDE
        self.settings = wanted
        self.position = float(positions[-1]) % size
        indexes = positions.astype(np.int64) & (size - 1)
        fractions = positions - np.floor(positions) if wanted.interpolated else None
        samples = _read(wanted.table, indexes, fractions)
        if before.table is not wanted.table:
            old = _read(before.table, indexes, fractions)
            samples = old + (samples - old) * RAMP
        return samples


class Mixer:
    """Mixes looping sounds, one-shot sounds and speech into stereo audio that never clips.

    Each call to `render` returns one chunk of `CHUNK_SAMPLES` samples. A looping sound must be requested
    again before every chunk, or else it fades out.
    """

    def __init__(self) -> None:
        self._loops: dict[Hashable, _Loop] = {}
        self._wanted: dict[Hashable, LoopSettings] = {}
        self._one_shots: list[tuple[Samples, Gains, int]] = []
        """Unfinished one-shot sounds, each as (remaining samples, gains, start delay in samples)."""
        self._speech = as_samples([])
        self._samples_rendered = 0
        self._loops_started = 0
        self._effects_gain = 1.0
        self._limiter_gain = 1.0

    def loop(self, key: Hashable, settings: LoopSettings) -> None:
        """Play a looping sound in the next chunk of audio.

        If the previous chunk had a looping sound with the same `key`, that sound continues and glides to the
        new `settings`.
        """
        if max(settings.gains) > INAUDIBLE:
            self._wanted[key] = settings

    def note(self, key: Hashable, table: Samples, hz: float, gains: Gains) -> None:
        """Play a single-cycle wavetable as a loop in the next chunk, at a pitch of `hz`."""
        self.loop(key, LoopSettings(table, hz * CYCLE / RATE, gains))

    def play(self, sound: Samples, gains: Gains, delay: float = 0.0) -> None:
        """Start a sound that plays once, in the next chunk of audio.

        `delay` is how far into that chunk it starts, as a fraction from 0 to 1.
        """
        if max(gains) > INAUDIBLE:
            wait = min(CHUNK_SAMPLES - 1, int(delay * CHUNK_SAMPLES))
            self._one_shots = [*self._one_shots[1 - MAX_ONE_SHOTS :], (sound, gains, wait)]

    def say(self, speech: Samples) -> None:
        """Queue speech to follow any speech that is still playing."""
        self._speech = np.concatenate([self._speech, speech])

    def stop_speech(self) -> None:
        """Fade out any speech over the next chunk."""
        rest = self._speech[:CHUNK_SAMPLES]
        self._speech = rest * (1 - RAMP[: len(rest)])

    def render(self, speech_gain: float = 1.0) -> Samples:
        """Return the next chunk of sound, with one row per speaker and no sample beyond `CEILING`."""
        mix = self._render_loops()
        waiting = []
        for sound, gains, wait in self._one_shots:
            part = sound[: CHUNK_SAMPLES - wait]
            mix[:, wait : wait + len(part)] += as_samples(gains)[:, None] * part
            if len(part) < len(sound):
                waiting.append((sound[len(part) :], gains, 0))
        self._one_shots = waiting
        speech = self._speech[:CHUNK_SAMPLES]
        self._speech = self._speech[CHUNK_SAMPLES:]
        before = self._effects_gain
        self._effects_gain = 1 - DUCKING * speech_gain if len(speech) else min(1.0, before + 0.1)
        mix *= before + (self._effects_gain - before) * RAMP
        mix[:, : len(speech)] += speech_gain * SPEECH_GAIN * speech
        self._samples_rendered += CHUNK_SAMPLES
        return self._limit(mix)

    def _render_loops(self) -> Samples:
        wanted = self._wanted
        self._wanted = {}
        for key in [key for key in wanted if key not in self._loops]:
            # Two loops of the same table would comb-filter each other if they started at the same position.
            self._loops_started += 1
            start_position = self._loops_started * 7919 % CYCLE * 15.0
            self._loops[key] = _Loop(wanted[key]._replace(gains=SILENT), start_position)
        rows = np.empty((len(self._loops), CHUNK_SAMPLES), np.float32)
        starts, ends = np.empty((2, 2, len(self._loops)), np.float32)
        grit = waveforms.grit().take((self._samples_rendered + _INDEXES) & (NOISE_SAMPLES - 1))
        for row, (key, loop) in enumerate(self._loops.items()):
            before = loop.settings
            after = wanted.get(key) or before._replace(gains=SILENT)
            rows[row] = loop.render(after)
            starts[:, row] = before.gains
            ends[:, row] = after.gains
            if after.roughness:
                rows[row] *= 1 + after.roughness * grit
            if before.stutter or after.stutter:
                cut = np.clip(
                    0.5 + 2 * np.sin(tau * STUTTER_HZ / RATE * (self._samples_rendered + _STEPS)), 0, 1
                )
                rows[row] *= 1 - (before.stutter + (after.stutter - before.stutter) * RAMP) * cut
        self._loops = {key: loop for key, loop in self._loops.items() if key in wanted}
        return starts @ rows + ((ends - starts) @ rows) * RAMP

    def _limit(self, mix: Samples) -> Samples:
        peak = float(np.abs(mix).max())
        before = self._limiter_gain
        after = min(1.0, LIMIT / max(peak, INAUDIBLE), before + RELEASE_PER_CHUNK)
        self._limiter_gain = after
        if min(before, after) < 1:
            mix *= before + (after - before) * (ATTACK if after < before else RAMP)
            over = np.maximum(np.abs(mix) - LIMIT, 0)
            mix -= np.sign(mix) * (over - (CEILING - LIMIT) * np.tanh(over / (CEILING - LIMIT)))
        return mix


def pcm(chunk: Samples) -> bytes:
    """Return a stereo chunk as interleaved 16-bit PCM bytes."""
    return (chunk.T * 32767).astype(np.int16).tobytes()
