"""Looped wavetables and one-shot sounds. The length of every table is a power of two."""

from collections.abc import Mapping
from functools import cache
from math import tau

import numpy as np
from numpy.typing import ArrayLike, NDArray

from racer.track.spline import Floats

Samples = NDArray[np.float32]

RATE = 44_100
CYCLE = 4096
"""Number of samples in a single-cycle wavetable."""
NOISE_SAMPLES = 2**16
OVERSAMPLING = 4
"""Number of samples that an oversampled loop has for each sample at `RATE`."""
GRAINS_PER_S = 420


def as_samples(values: ArrayLike) -> Samples:
    """Return the values as a float32 array, the type that the mixer uses."""
    return np.asarray(values, np.float32)


def times(seconds: float) -> Floats:
    """Return the time in seconds of each sample of a sound that lasts `seconds`."""
    return np.arange(round(seconds * RATE)) / RATE


def decay(seconds: float, attack_s: float = 0.001) -> Floats:
    """Return a volume envelope that rises over `attack_s` and decays to zero at `seconds`."""
    t = times(seconds)
    return np.asarray(np.minimum(1, t / attack_s) * np.exp(-5 * t / seconds) * (1 - t / seconds))


@cache
def noise(middle_hz: float, octaves: float) -> Samples:
    """Return a seamless loop of noise in a band around `middle_hz`, with a standard deviation of 1."""
    hz = np.maximum(np.fft.rfftfreq(NOISE_SAMPLES, 1 / RATE), 1e-3)
    band = np.exp(-0.5 * (np.log2(hz / middle_hz) / octaves) ** 2) / np.sqrt(hz)
    phases = tau * np.random.default_rng(round(middle_hz)).random(len(hz), np.float32)
    loop = np.fft.irfft(band * (np.cos(phases) + 1j * np.sin(phases)))
    return as_samples(loop / loop.std())


def _oversampled(loop: Samples) -> Samples:
    """Return a loop with `OVERSAMPLING` times its samples, so that changing its pitch does not add hiss."""
    return as_samples(OVERSAMPLING * np.fft.irfft(np.fft.rfft(loop), OVERSAMPLING * len(loop)))


def cycle(strengths: Mapping[int, float]) -> Samples:
    """Return one cycle of a wave with a peak of 1. `strengths` maps harmonic numbers to amplitudes."""
    spectrum = np.zeros(CYCLE // 2 + 1, complex)
    spectrum[list(strengths)] = -1j * np.array(list(strengths.values()))
    wave = np.fft.irfft(spectrum)
    return as_samples(wave / np.abs(wave).max())


@cache
def tone() -> Samples:
    """Return one cycle of a sine wave."""
    return cycle({1: 1.0})


@cache
def gear_mesh() -> Samples:
    """Return one cycle of gear whine: the sound of one turn of a gear.

    The gear is straight-cut, has 11 teeth, and is slightly out of round.
    """
    return cycle({10: 0.2, 11: 1.0, 12: 0.2, 22: 0.4, 33: 0.15})


@cache
def motor() -> Samples:
    """Return one cycle of an electric motor's whine: the sound of one turn of the motor.

    Its harmonics imitate four pairs of magnetic poles, a reduction gear and the slots of the windings.
    """
    return cycle({1: 0.35, 2: 0.3, 4: 1.0, 8: 0.55, 11: 0.3, 12: 0.25, 24: 0.22})


@cache
def fan() -> Samples:
    """Return one cycle of a ducted fan's sound: a low note with a turbine whine far above it."""
    return cycle({1: 1.0, 2: 0.6, 3: 0.4, 4: 0.2, 5: 0.2, 7: 0.1, 12: 0.14, 24: 0.1, 37: 0.05})


@cache
def grit() -> Samples:
    """Return a loop of noise that varies an engine sound's volume, to make the engine sound rough.

    It combines slow variation from one firing to the next with faster turbulence.
    """
    return noise(45, 1.5) + 0.6 * noise(1500, 1.0)


@cache
def crunch(middle_hz: float) -> Samples:
    """Return a loop of short, separate bursts of noise around `middle_hz`, like stones being crushed."""
    random = np.random.default_rng(round(middle_hz))
    count = GRAINS_PER_S * NOISE_SAMPLES // RATE
    strikes = np.zeros(NOISE_SAMPLES)
    strikes[random.integers(NOISE_SAMPLES, size=count)] = random.random(count) ** 4
    envelope = np.fft.irfft(np.fft.rfft(strikes) * np.fft.rfft(decay(0.008, 0.0002), NOISE_SAMPLES))
    grains = noise(middle_hz, 0.8) * (0.02 + envelope)
    return as_samples(grains / grains.std())


@cache
def loose_ground(middle_hz: float) -> Samples:
    """Return an oversampled loop of a tyre on loose ground: a crunch around `middle_hz`, over a rumble."""
    return _oversampled(crunch(middle_hz) + 0.35 * noise(380, 0.5))


@cache
def wind() -> Samples:
    """Return an oversampled loop of rushing air."""
    return _oversampled(noise(400, 1.0))


@cache
def squeal() -> Samples:
    """Return an oversampled loop of rubber sliding on tarmac: a wavering note and its harmonics."""
    cycles = round(950 * NOISE_SAMPLES / RATE)
    phase = tau * cycles * np.arange(NOISE_SAMPLES) / NOISE_SAMPLES + 0.8 * noise(14, 0.8)
    note = sum(gain * np.sin(order * phase) for order, gain in enumerate((1.2, 0.8, 0.6, 0.12, 0.05), 1))
    return _oversampled(as_samples(note * (1 + 0.25 * noise(45, 1.5))))


@cache
def scrape() -> Samples:
    """Return an oversampled loop of bodywork scraping: a panel's resonances, excited in jerks."""
    modes = noise(380, 0.5) + 0.8 * noise(1310, 0.06) + 0.7 * noise(2170, 0.05) + 0.7 * noise(3900, 0.5)
    grinding = modes * (0.4 + np.abs(noise(45, 1.5)))
    return _oversampled(as_samples(grinding / grinding.std()))


@cache
def beep(hz: float, seconds: float) -> Samples:
    """Return a beep that fades in and out quickly, so that it does not click."""
    t = times(seconds)
    shape = np.minimum(1, np.minimum(t / 0.005, (seconds - t) / min(0.05, seconds / 2)))
    return as_samples(shape * (np.sin(tau * hz * t) + 0.25 * np.sin(3 * tau * hz * t)))


@cache
def thump(seconds: float, brightness_hz: float) -> Samples:
    """Return a falling low note under a burst of noise, for a landing or a bang in the exhaust."""
    t = times(seconds)
    low = np.sin(tau * 95 * t * (1 - 0.3 * t / seconds))
    return as_samples(decay(seconds) * (low + 0.5 * noise(brightness_hz, 1.0)[: len(t)]))


@cache
def crack(seconds: float) -> Samples:
    """Return a sharp crack over a low pop, for fuel that burns in the exhaust."""
    snap = decay(seconds, 0.0002) * noise(3900, 0.5)[: round(seconds * RATE)]
    return as_samples(0.8 * thump(seconds, 1500) + 0.6 * snap)


@cache
def clank(seconds: float, hz: float) -> Samples:
    """Return the inharmonic ring of a struck metal plate, for a stone on the floor pan or a gear change."""
    t = times(seconds)
    modes = sum(np.sin(tau * hz * ratio * t) / ratio for ratio in (1.0, 1.59, 2.14, 2.92))
    return as_samples(decay(seconds, 0.0003) * (0.5 * modes + 0.35 * noise(3900, 0.5)[: len(t)]))


@cache
def crash(brightness_hz: float) -> Samples:
    """Return the sound of a collision: a thump, ringing panels and crumpling."""
    seconds = 0.45
    crumpling = decay(seconds) * crunch(brightness_hz)[: round(seconds * RATE)]
    return as_samples(0.7 * thump(seconds, 400) + 0.4 * clank(seconds, brightness_hz / 4) + 0.25 * crumpling)


@cache
def blow_off() -> Samples:
    """Return the sound of a turbo's blow-off valve: a hiss with a flutter that slows down."""
    t = times(0.55)
    flutter = 0.55 + 0.45 * np.cos(tau * 22 * t * (1 - 0.4 * t))
    return as_samples(decay(0.55, 0.01) * flutter * noise(3900, 0.5)[: len(t)])
