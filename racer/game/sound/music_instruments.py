"""The music's instruments. Each is a function that renders a note from a pitch in Hz and a duration."""

from collections.abc import Callable
from functools import cache
from math import tau
from typing import NamedTuple

import numpy as np

from racer.game.sound.waveforms import CYCLE, RATE, Samples, as_samples, cycle, decay, noise, times
from racer.track.spline import Floats


@cache
def _saw(cutoff: int, even: float = 1.0) -> Samples:
    """Return one cycle of a sawtooth wave, low-pass filtered at harmonic number `cutoff`.

    `even` scales the even harmonics. A lower value sounds hollower.
    """
    orders = range(1, 3 * cutoff + 1)
    return cycle({n: (1.0 if n % 2 else even) / n / (1 + (n / cutoff) ** 3) for n in orders})


def _read(table: Samples, cycles: Floats) -> Samples:
    return as_samples(table[(cycles * CYCLE).astype(np.int64) & (CYCLE - 1)])


def _gate(t: Floats, attack_s: float, release_s: float) -> Floats:
    return np.asarray(np.clip(np.minimum(t / attack_s, (t[-1] - t) / release_s), 0, 1))


def _pad(hz: float, seconds: float) -> Floats:
    t = times(seconds + 0.35)
    strings = _read(_saw(5), hz * 1.003 * t) + _read(_saw(5), hz * 0.997 * t + hz)
    return np.asarray(strings * _gate(t, 0.25, 0.5))


def _bass(hz: float, seconds: float) -> Floats:
    t = times(seconds + 0.03)
    dark = _read(_saw(4), hz * t)
    bright = _read(_saw(18), hz * t)
    return np.asarray((dark + (bright - dark) * np.exp(-t / 0.09)) * _gate(t, 0.004, 0.04) / (1 + 0.6 * t))


def _pluck(hz: float, seconds: float) -> Floats:
    t = times(2.5 * seconds)
    dark = _read(_saw(2, 0.3), hz * t)
    bright = _read(_saw(7, 0.3), hz * t)
    return np.asarray((dark + (bright - dark) * np.exp(-t / 0.05)) * decay(2.5 * seconds, 0.002))


def _lead(hz: float, seconds: float) -> Floats:
    t = times(seconds + 0.06)
    vibrato = 0.005 * np.clip((t - 0.2) / 0.3, 0, 1) * np.sin(tau * 5.4 * t)
    cycles = hz * np.cumsum(1 + vibrato - 0.02 * np.exp(-t / 0.02)) / RATE
    wave = _read(_saw(5, 0.6), cycles) + 0.4 * _read(_saw(4), 1.004 * cycles)
    return np.asarray(wave * _gate(t, 0.012, 0.1) * (0.75 + 0.25 * np.exp(-t / 0.15)))


def _bell(hz: float, seconds: float) -> Floats:
    """Return an electric piano note, made by frequency modulation."""
    t = times(seconds + 0.25)
    phase = tau * hz * t
    body = np.sin(phase + 1.6 * np.exp(-t / 0.3) * np.sin(phase))
    tine = 0.25 * np.exp(-t / 0.08) * np.sin(4 * phase)
    wave = body + tine
    return np.asarray(wave * np.exp(-t / 0.8) * _gate(t, 0.003, 0.25))


def _drum(seconds: float, hz: float, drop_hz: float) -> Floats:
    """Return a drum hit, whose pitch starts `drop_hz` above `hz` and quickly falls to `hz`."""
    t = times(seconds)
    return np.asarray(np.sin(tau * (hz * t + drop_hz * 0.025 * (1 - np.exp(-t / 0.025)))) * decay(seconds))


def _hiss(seconds: float, hz: float, octaves: float) -> Floats:
    envelope = decay(seconds)
    return np.asarray(envelope * noise(hz, octaves)[: len(envelope)])


class Instrument(NamedTuple):
    """An instrument of the music: the function that renders a note, and its volume, pan and echo."""

    render: Callable[[float, float], Floats]
    gain: float
    pan: float = 0.0
    spread: float = 0.0
    """Maximum change to a note's stereo pan, to either side of `pan`. The note's pitch sets the change."""
    echo: float = 0.0


INSTRUMENTS = {
    "pad": Instrument(_pad, 0.021, spread=0.8),
    "bass": Instrument(_bass, 0.12),
    "pluck": Instrument(_pluck, 0.05, spread=0.6, echo=0.35),
    "lead": Instrument(_lead, 0.075, echo=0.33),
    "bell": Instrument(_bell, 0.08, pan=-0.1, echo=0.38),
    "kick": Instrument(lambda *_: _drum(0.4, 50, 130), 0.22),
    "tom": Instrument(lambda *_: _drum(0.4, 110, 80), 0.14, pan=-0.4),
    "snare": Instrument(lambda *_: _drum(0.3, 185, 60) + 0.55 * _hiss(0.3, 3000, 1.2), 0.09, echo=0.1),
    "hat": Instrument(lambda *_: _hiss(0.07, 9000, 0.4), 0.017, pan=0.35),
    "open_hat": Instrument(lambda *_: _hiss(0.28, 9000, 0.4), 0.015, pan=0.35),
    "cymbal": Instrument(lambda *_: _hiss(1.45, 6500, 0.7), 0.022, pan=-0.3, echo=0.4),
}


@cache
def note_samples(instrument: str, pitch: int, seconds: float) -> Samples:
    """Return the samples of one note, at the instrument's volume in the mix. `pitch` is a MIDI number."""
    chosen = INSTRUMENTS[instrument]
    return as_samples(chosen.gain * chosen.render(440 * 2 ** ((pitch - 69) / 12), seconds))
