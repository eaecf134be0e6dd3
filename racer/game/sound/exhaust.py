"""Synthesises an engine's exhaust sound from its cylinders, firing order and pipes.

A four-stroke cycle is two crankshaft turns, in which each cylinder sends one pulse down the exhaust. Equal,
evenly spaced pulses would give only the firing frequency and its multiples. But the pipes from the cylinders
(the headers) differ in length, which delays and weakens some pulses and so adds the frequencies in between.
The exhaust pipe's resonances stay at the same frequencies as the revs rise. Under load, the intake's
resonance and the rasp of the exhaust join them.
"""

from collections.abc import Iterable
from functools import lru_cache
from math import tau

import numpy as np
from numpy.typing import NDArray

from racer.game.sound.waveforms import CYCLE, Samples, as_samples
from racer.vehicle.car_schema import SoundSpec

HARMONICS = 400
TOP_HZ = 10000
STEP_HZ = 5
HEADER_DELAY = 0.035
"""Delay of exhaust pulses by unequal pipe lengths, as a fraction of the time between firings.

This is the delay of the highest-numbered cylinder. The others are delayed in proportion to their numbers.
"""
SECOND_BANK = {"inline": (1.0, 0.0), "vee": (0.72, 0.07), "flat": (0.68, 0.16)}
"""For each engine layout, the (strength, delay) of the even-numbered cylinders' exhaust pulses.

Both are relative to the odd-numbered cylinders. The delay is a fraction of the time between firings.
"""
PIPE_MODES = ((1.0, 0.9, 2.0), (2.9, 0.9, 2.5), (5.2, 0.7, 3.0))
"""The exhaust pipe's resonances, each as (frequency relative to the lowest resonance, gain, Q factor)."""
INTAKE_MODE = (4.1, 0.8, 2.5)
"""The intake's resonance at full load, in the same form as the pipe's."""
RASP_MODES = ((2500.0, 3.0, 2.0), (4300.0, 4.5, 2.0), (6600.0, 5.0, 2.0))
"""The resonances that make the exhaust rasp at full load, each as (frequency in Hz, gain, Q factor)."""
SPREAD = 0.0015
"""Delay of each harmonic after the one below, in cycles. It spreads out the pulses and lowers their peaks."""
RPM_STEP = 150
LOAD_STEPS = 10
"""Cycles are cached for this many steps of load, and every `RPM_STEP`. The mixer fades between them."""

_ORDERS = np.arange(1, HARMONICS + 1)
_HZ = np.arange(STEP_HZ / 2, TOP_HZ + STEP_HZ, STEP_HZ)
Spectrum = NDArray[np.complex128]


@lru_cache(maxsize=32)
def _pulses(order: tuple[int, ...], layout: str) -> Spectrum:
    cylinders = np.array(order)
    count = len(order)
    strength, delay = SECOND_BANK[layout]
    even = cylinders % 2 == 0
    strengths = np.where(even, strength, 1.0) * (1 + 0.13 * np.sin(2.4 * cylinders))
    fires_at = (np.arange(count) + delay * even + HEADER_DELAY * cylinders / count) / count
    spread = np.exp(-1j * tau * SPREAD * _ORDERS**2 / 2)
    return np.asarray(spread * (strengths @ np.exp(-1j * tau * np.outer(fires_at, _ORDERS))))


def _resonances(modes: Iterable[tuple[float, float, float]]) -> Spectrum:
    return np.asarray(sum(gain / (1 + 1j * q * (_HZ / hz - hz / _HZ)) for hz, gain, q in modes))


@lru_cache(maxsize=32)
def _pipe(resonance_hz: float, rasp: float) -> tuple[Spectrum, Spectrum]:
    """Return the pipes' frequency response with no load, and the response that full load adds to it."""
    band = _HZ / (_HZ + 30) * np.maximum(0, 1 - (_HZ / TOP_HZ) ** 4) ** 2
    closed = 1 + _resonances((resonance_hz * ratio, gain, q) for ratio, gain, q in PIPE_MODES)
    ratio, gain, q = INTAKE_MODE
    opened = _resonances([(resonance_hz * ratio, gain, q)]) + (0.8 + 0.15 * rasp) * _resonances(RASP_MODES)
    return band * closed, band * opened


def exhaust_cycle(sound: SoundSpec, rpm: float, load: float) -> Samples:
    """Return one engine cycle of exhaust sound, with a standard deviation of 1.

    `load` is from 0 to 1. A higher load gives sharper pulses, and adds intake and rasp.
    """
    return _cycle(sound, RPM_STEP * round(rpm / RPM_STEP), round(load * LOAD_STEPS) / LOAD_STEPS)


@lru_cache(maxsize=512)
def _cycle(sound: SoundSpec, rpm: int, load: float) -> Samples:
    steps = (np.minimum(_ORDERS * (rpm / 120), TOP_HZ) / STEP_HZ).astype(np.int64)
    firings = _ORDERS / sound.cylinders
    pulse = 1 / ((1 + 1j * firings / 0.8) * (1 + 1j * firings / (2 + (8 + 14 * sound.rasp) * load)))
    spectrum = np.zeros(CYCLE // 2 + 1, np.complex64)
    closed, opened = _pipe(sound.resonance_hz, sound.rasp)
    harmonics = _pulses(sound.order, sound.layout) * pulse * (closed[steps] + load * opened[steps])
    # By Parseval's theorem, this makes the standard deviation 1.
    spectrum[1 : HARMONICS + 1] = harmonics * (CYCLE / 2**0.5 / max(1e-9, float(np.linalg.norm(harmonics))))
    return as_samples(np.fft.irfft(spectrum))
