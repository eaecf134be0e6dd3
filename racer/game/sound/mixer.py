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
_FADE_OUT = 1 - RAMP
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


@dataclass
class _Loop:
    """A looping sound's settings and wavetable position at the end of the previous chunk of audio."""

    settings: LoopSettings
    position: float

    def advance(self, wanted: LoopSettings, chunk: Samples) -> None:
        """Replace the table positions in `chunk` with the samples that are there."""
        table = wanted.table
        old_table = self.settings.table
        self.settings = wanted
        self.position = chunk.item(-1) % len(table)
        indexes = chunk.astype(np.intp)
        indexes &= len(table) - 1
        fractions = chunk - np.floor(chunk) if wanted.interpolated else None
        _read(table, indexes, fractions, chunk)
        if old_table is not table:
            old = np.empty_like(chunk)
            _read(old_table, indexes, fractions, old)
            chunk += (old - chunk) * _FADE_OUT


def _read(table: Samples, indexes: NDArray[np.intp], fractions: Samples | None, samples: Samples) -> None:
    """Fill `samples` from `table` at `indexes`, interpolated towards the next ones by any `fractions`."""
    table.take(indexes, out=samples, mode="wrap")
    if fractions is not None:
        steps = table.take(indexes + 1, mode="wrap")
        steps -= samples
        steps *= fractions
        samples += steps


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
        if min(before, self._effects_gain) < 1:
            mix *= before + (self._effects_gain - before) * RAMP
        if len(speech):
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
        loops = list(self._loops.values())
        starts = [loop.settings for loop in loops]
        ends = [wanted.get(key) or loop.settings._replace(gains=SILENT) for key, loop in self._loops.items()]
        self._loops = {key: loop for key, loop in self._loops.items() if key in wanted}
        if not loops:
            return np.zeros((2, CHUNK_SAMPLES), np.float32)
        glides = []
        gains = []
        for loop, start, end in zip(loops, starts, ends, strict=True):
            glides.append((loop.position, start.rate, end.rate - start.rate))
            gains.append((*end.gains, start.gains.left - end.gains.left, start.gains.right - end.gains.right))
        # Each row holds a loop's positions, until the loop replaces them with its samples.
        rows = as_samples(glides) @ _GLIDE
        grit = waveforms.grit().take((self._samples_rendered + _INDEXES) & (NOISE_SAMPLES - 1))
        for loop, start, end, row in zip(loops, starts, ends, rows, strict=True):
            loop.advance(end, row)
            if end.roughness:
                row *= 1 + end.roughness * grit
            if start.stutter or end.stutter:
                row *= self._stutter(start.stutter, end.stutter)
        mixes = as_samples(gains).T @ rows
        return mixes[:2] + mixes[2:] * _FADE_OUT

    def _stutter(self, depth_before: float, depth: float) -> Samples:
        """Return the volume at each sample of the next chunk, for a sound that is rapidly cut."""
        cut = np.clip(0.5 + 2 * np.sin(tau * STUTTER_HZ / RATE * (self._samples_rendered + _STEPS)), 0, 1)
        return as_samples(1 - (depth_before + (depth - depth_before) * RAMP) * cut)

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
