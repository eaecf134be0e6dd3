"""Softens the hissing consonants of speech, such as "s", and leaves its vowels as they are."""

import numpy as np

from racer.game.sound.waveforms import RATE, Samples, as_samples

SPLIT_HZ = 4000
"""Frequency above which speech counts as hiss."""
MAX_HISS = 0.2
"""Highest level of the hiss, as a fraction of the level of the loudest vowel."""
WINDOW = 256
"""Number of samples over which a level is measured."""

_LOW_PASS = np.sinc(2 * SPLIT_HZ / RATE * np.arange(-24, 25)) * np.hanning(49)


def _levels(samples: Samples) -> Samples:
    """Return the root mean square of each whole `WINDOW` of `samples`."""
    windows = samples[: len(samples) // WINDOW * WINDOW].reshape(-1, WINDOW)
    return as_samples(np.sqrt((windows**2).mean(axis=1)))


def de_essed(speech: Samples) -> Samples:
    """Return `speech` with its hiss turned down wherever that is louder than `MAX_HISS` allows."""
    vowels = np.convolve(speech, as_samples(_LOW_PASS / _LOW_PASS.sum()), "same")
    hiss = speech - vowels
    limit = MAX_HISS * _levels(vowels).max()
    gains = limit / np.maximum(_levels(hiss), limit)
    middles = WINDOW * (np.arange(len(gains)) + 0.5)
    return as_samples(vowels + hiss * np.interp(np.arange(len(speech)), middles, gains))
