"""Looped wavetables and one-shot sounds."""

from functools import cache

import numpy as np

from racer.track.spline import Floats

RATE = 44_100
CYCLE = 2048
"""Samples in a table of one cycle."""
_NOISE_S = 2


@cache
def noise(middle_hz: float, octaves: float) -> Floats:
    """A seamless loop of noise in a band, with a deviation of 1."""
    count = _NOISE_S * RATE
    hz = np.maximum(np.fft.rfftfreq(count, 1 / RATE), 1e-3)
    band = np.exp(-0.5 * (np.log2(hz / middle_hz) / octaves) ** 2) / np.sqrt(hz)
    loop = np.fft.irfft(
        band * np.exp(2j * np.pi * np.random.default_rng(round(middle_hz)).random(len(hz))), count
    )
    return np.asarray(loop / loop.std())


def _cycle(strengths: Floats) -> Floats:
    """One cycle with these harmonics, from the first, peaking at 1."""
    orders = np.arange(1, len(strengths) + 1)[:, None]
    shifts = np.random.default_rng(1).uniform(0, 2 * np.pi, orders.shape)
    wave = strengths @ np.sin(2 * np.pi * orders * np.arange(CYCLE) / CYCLE + shifts)
    return np.asarray(wave / np.abs(wave).max())


@cache
def exhaust(loaded: bool) -> Floats:
    """Two turns of a four-stroke four. It fires on every fourth harmonic, and the rest are its roughness.

    Under load the high harmonics carry further, which is the rasp of an open throttle.
    """
    orders = np.arange(1, 65)
    firing = np.where(orders % 4 == 0, 1.0, np.where(orders % 2 == 0, 0.3, 0.17))
    return _cycle(firing / (1 + (orders / (11 if loaded else 5)) ** 2))


@cache
def hum() -> Floats:
    """A fan: a low note with a whine far above it."""
    strengths = np.zeros(24)
    strengths[[0, 1, 2, 4, 11, 23]] = 1.0, 0.6, 0.35, 0.15, 0.14, 0.06
    return _cycle(strengths)


@cache
def tone() -> Floats:
    """A pure note."""
    return _cycle(np.ones(1))


def _time(seconds: float) -> Floats:
    return np.arange(round(seconds * RATE)) / RATE


@cache
def beep(hz: float, seconds: float) -> Floats:
    """A note with soft ends."""
    t = _time(seconds)
    shape = np.minimum(1, np.minimum(t / 0.005, (seconds - t) / 0.05))
    return np.asarray(shape * (np.sin(2 * np.pi * hz * t) + 0.25 * np.sin(6 * np.pi * hz * t)))


@cache
def thump(seconds: float, brightness_hz: float) -> Floats:
    """A falling low note under a burst of noise: a hit, a landing, or a bang in the exhaust."""
    t = _time(seconds)
    fade = np.minimum(1, t / 0.001) * np.exp(-6 * t / seconds) * (1 - t / seconds)
    low = np.sin(2 * np.pi * 95 * t * (1 - 0.3 * t / seconds))
    return np.asarray(fade * (low + 0.5 * noise(brightness_hz, 1.0)[: len(t)]))
