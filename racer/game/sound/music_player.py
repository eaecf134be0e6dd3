"""Renders the menu music one beat at a time, so that playback starts without delay."""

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
"""Maximum length of a note, including its decay, in beats."""
ECHO_SAMPLES = 3 * STEP_SAMPLES
ECHO_FEEDBACK = 0.45
MUSIC_CEILING = 0.6


class MusicPlayer:
    """Plays the menu music in an endless loop, with an echo that alternates between the speakers.

    The echo's delay is three sixteenth notes.
    """

    def __init__(self) -> None:
        self._beat = 0
        self._ringing = np.zeros((3, RINGING_BEATS * BEAT_SAMPLES), np.float32)
        """The samples still to be played of notes that have already started, from the next beat on.

        The three rows are the left speaker, the right speaker, and the signal that is fed to the echo.
        """
        self._echo = np.zeros((2, ECHO_SAMPLES), np.float32)

    @cached_property
    def beats(self) -> list[list[MusicNote]]:
        """The notes that start in each beat of the music."""
        return score()

    def next_beat(self) -> Samples:
        """Return the next beat of music, with one row per speaker and no sample beyond `MUSIC_CEILING`."""
        for note in self.beats[self._beat]:
            instrument = INSTRUMENTS[note.instrument]
            start = note.step * STEP_SAMPLES
            samples = note_samples(note.instrument, note.pitch, note.steps * STEP_SAMPLES / RATE)
            pan = instrument.pan + instrument.spread * sin(2.1 * note.pitch)
            sends = (*Gains.panned(pan, note.gain), instrument.echo * note.gain)
            self._ringing[:, start : start + len(samples)] += as_samples(sends)[:, None] * samples
        self._beat = (self._beat + 1) % len(self.beats)
        beat = self._ringing[:, :BEAT_SAMPLES]
        self._ringing = np.roll(self._ringing, -BEAT_SAMPLES, axis=1)
        self._ringing[:, -BEAT_SAMPLES:] = 0
        for step in np.split(beat, STEPS_PER_BEAT, axis=1):
            heard = self._echo[:, :STEP_SAMPLES]
            left, right = heard
            step[:2] += heard
            returned = np.stack([step[2] + ECHO_FEEDBACK * right, 1.5 * ECHO_FEEDBACK * left])
            self._echo = np.hstack([self._echo[:, STEP_SAMPLES:], returned])
        return as_samples(MUSIC_CEILING * np.tanh(beat[:2] / MUSIC_CEILING))
