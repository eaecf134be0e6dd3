"""The sound of the spectators, heard from the direction in which they stand."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from math import hypot, sqrt, tau
from random import Random

import numpy as np

from racer.api import Point, clamp
from racer.game.sound import waveforms
from racer.game.sound.listener import EARSHOT_M, Listener
from racer.game.sound.mixer import CHUNK_S, Gains, LoopSettings, Mixer
from racer.game.sound.waveforms import NOISE_SAMPLES, RATE, Samples, as_samples
from racer.replay.race_source import Pose

GROUP_M = 20.0
"""Side of the grid squares in which spectators are heard as one group, in metres."""
GROUPS_HEARD = 6
PERSON_GAIN = 0.022
MAX_GAIN = 0.075
CHEER_S = 5.0
CALLS_PER_S = 1.1
"""Maximum rate of whistles and air horns per second, reached by a large, excited crowd."""
CALL_KINDS = 3
VOICES = 70
VOWEL = ((750, 0.35, 1.0), (1200, 0.25, 0.7), (2700, 0.3, 0.25))
"""The resonances (formants) that make the crowd's cheering sound like the vowel "ah".

Each is (frequency in Hz, width in octaves, gain).
"""


@cache
def cheering() -> Samples:
    """Return a loopable sound of many voices holding one vowel, with clapping."""
    random = np.random.default_rng(3)
    hz = np.maximum(np.fft.rfftfreq(NOISE_SAMPLES, 1 / RATE), 1.0)
    partials = np.outer(random.uniform(190, 520, VOICES), np.arange(1, 13)).ravel()
    lines = np.bincount((partials * NOISE_SAMPLES / RATE).astype(int), minlength=len(hz))
    voiced = 0.15 + np.convolve(lines, np.hanning(9), "same")
    vowel = sum(gain * np.exp(-0.5 * (np.log2(hz / middle) / width) ** 2) for middle, width, gain in VOWEL)
    voices = np.fft.irfft(voiced * vowel * random.normal(size=2 * len(hz)).view(complex))
    claps = waveforms.noise(1500, 1.0) * np.maximum(waveforms.noise(45, 1.5) - 1.2, 0)
    return as_samples(voices / voices.std() + 1.5 * claps)


@cache
def _call(kind: int) -> Samples:
    """Return the sound of an air horn if `kind` is 0, or of a whistle if `kind` is 1 or 2."""
    t = waveforms.times(0.7)
    shape = np.minimum(1, np.minimum(t / 0.04, (0.7 - t) / 0.2))
    if kind == 0:
        reed = waveforms.cycle({order: 1 / order**0.7 for order in range(1, 9)})
        return as_samples(shape * reed[(440 * t * len(reed)).astype(int) % len(reed)])
    hz = 1700 + 300 * kind + 600 * np.sin(tau * t * 0.7 * kind) ** 2
    return as_samples(0.5 * shape * np.sin(tau * np.cumsum(hz) / RATE))


def prepare_crowd() -> None:
    """Cache the crowd's sounds, which are slow to make."""
    cheering()
    for kind in range(CALL_KINDS):
        _call(kind)


class CrowdSound:
    """The sound of the nearest groups of spectators, who get louder for a fast car, a jump or a finish."""

    def __init__(self, mixer: Mixer, random: Random, spectators: Iterable[Point]) -> None:
        self._mixer = mixer
        self._random = random
        groups = Counter((x // GROUP_M, y // GROUP_M) for x, y in spectators)
        self._places = np.array([GROUP_M * complex(column + 0.5, row + 0.5) for column, row in groups])
        self._sizes = list(groups.values())
        self._excitement = 0.0
        self._cheer_s = 0.0

    def cheer(self) -> None:
        """Make the crowd cheer loudly for a few seconds."""
        self._cheer_s = CHEER_S

    def update(self, listeners: Sequence[Listener], poses: Sequence[Pose]) -> None:
        """Add the crowd's sounds for the next chunk to the mixer."""
        left = 0.0
        right = 0.0
        target_excitement = 0.0
        for listener in listeners:
            pose = poses[listener.car]
            target_excitement = max(
                target_excitement, 0.3 + 0.5 * clamp(hypot(pose.vx, pose.vy) / 20) + clamp(pose.height - 1)
            )
            distances = np.abs(self._places - complex(pose.x, pose.y))
            for group in np.argsort(distances)[:GROUPS_HEARD].tolist():
                if distances[group] < EARSHOT_M:
                    place = complex(self._places[group])
                    gains = listener.gains(poses, place.real, place.imag)
                    # Voices are incoherent, so their powers add.
                    left += self._sizes[group] * gains.left**2
                    right += self._sizes[group] * gains.right**2
        self._cheer_s = max(0.0, self._cheer_s - CHUNK_S)
        self._excitement += 0.15 * (max(target_excitement, 1.6 * clamp(self._cheer_s / 2)) - self._excitement)
        gain = self._excitement * min(PERSON_GAIN, MAX_GAIN / sqrt(max(left, right, 1e-9)))
        left = gain * sqrt(left)
        right = gain * sqrt(right)
        rate = 0.85 + 0.15 * self._excitement
        # Each speaker has its own loop, so that the crowd sounds wide.
        self._mixer.loop((self, "left"), LoopSettings(cheering(), rate, Gains(left, 0.0)))
        self._mixer.loop((self, "right"), LoopSettings(cheering(), 0.93 * rate, Gains(0.0, right)))
        if self._random.random() < CALLS_PER_S * CHUNK_S * max(left, right) / MAX_GAIN:
            self._mixer.play(_call(self._random.randrange(CALL_KINDS)), Gains(left, right))
