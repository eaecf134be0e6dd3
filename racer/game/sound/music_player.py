"""Renders the menus' music a beat at a time, so that it starts at once."""

from functools import cached_property
from math import sin

import numpy as np

from racer.game.sound.mixer import Gains
from racer.game.sound.music_instruments import INSTRUMENTS, note_samples
from racer.game.sound.music_score import BEATS_PER_MINUTE, STEPS_PER_BEAT, MusicNote, score
from racer.game.sound.waveforms import RATE, Samples, as_samples

STEP_SAMPLES = round(RATE * 60 / BEATS_PER_MINUTE / STEPS_PER_BEAT)
BEAT_SAMPLES = STEPS_PER_BEAT * STEP_SAMPLES
RINGING_BEATS = 6
"""No note lasts longer."""
ECHO_SAMPLES, ECHO_FEEDBACK = 3 * STEP_SAMPLES, 0.45
MUSIC_CEILING = 0.6


class MusicPlayer:
    """Plays the score round and round. Its echo repeats after a dotted eighth, from side to side."""

    def __init__(self) -> None:
        self._beat = 0
        self._ringing = np.zeros((3, RINGING_BEATS * BEAT_SAMPLES), np.float32)
        """Left, right and the echo's input, from the start of the next beat."""
        self._echo = np.zeros((2, ECHO_SAMPLES), np.float32)

    @cached_property
    def beats(self) -> list[list[MusicNote]]:
        """The score."""
        return score()

    def next_beat(self) -> Samples:
        """The next beat, as a row for each speaker, within `MUSIC_CEILING`."""
        for note in self.beats[self._beat]:
            instrument, start = INSTRUMENTS[note.instrument], note.step * STEP_SAMPLES
            samples = note_samples(note.instrument, note.pitch, note.steps * STEP_SAMPLES / RATE)
            pan = instrument.pan + instrument.spread * sin(2.1 * note.pitch)
            sends = (*Gains.panned(pan, note.gain), instrument.echo * note.gain)
            self._ringing[:, start : start + len(samples)] += as_samples(sends)[:, None] * samples
        self._beat = (self._beat + 1) % len(self.beats)
        beat, self._ringing = self._ringing[:, :BEAT_SAMPLES], np.roll(self._ringing, -BEAT_SAMPLES, axis=1)
        self._ringing[:, -BEAT_SAMPLES:] = 0
        for step in np.split(beat, STEPS_PER_BEAT, axis=1):
            left, right = heard = self._echo[:, :STEP_SAMPLES]
            step[:2] += heard
            returned = np.stack([step[2] + ECHO_FEEDBACK * right, 1.5 * ECHO_FEEDBACK * left])
            self._echo = np.hstack([self._echo[:, STEP_SAMPLES:], returned])
        return as_samples(MUSIC_CEILING * np.tanh(beat[:2] / MUSIC_CEILING))
