"""The seeded random number generator that each part has as `self.random`."""

from random import Random
from typing import Any
from zlib import crc32

_MASK = 2**64 - 1


class PartRandom(Random):
    """A part's `random.Random`, whose only state is a count of the numbers generated so far.

    The count is stored on the part, so it is saved, rewound and recorded with the part's other attributes.
    The algorithm is SplitMix64.
    """

    def __init__(self, part: Any) -> None:
        self._part = part
        self.gauss_next = None

    def seed(self, a: Any = None, version: int = 2) -> None:
        """Jump to a place in the part's random sequence that depends on `a`, or to the start if None."""
        self._part._draws = 0 if a is None else Random(a).getrandbits(29)

    def getstate(self) -> tuple[Any, ...]:
        return (self._part._draws,)

    def setstate(self, state: tuple[Any, ...]) -> None:
        (self._part._draws,) = state

    def _draw(self) -> int:
        part = self._part
        part._draws += 1
        seed = crc32(part._seed.encode("utf-8", "replace"))
        z = (((seed << 32) + part._draws) * 0x9E3779B97F4A7C15) & _MASK
        z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
        z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & _MASK
        return int(z ^ (z >> 31))

    def random(self) -> float:
        return (self._draw() >> 11) / 2**53

    def getrandbits(self, k: int, /) -> int:
        words = (k + 63) // 64
        bits = sum(self._draw() << (64 * n) for n in range(words))
        return bits >> (64 * words - k)

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        # `Random.gauss` caches a value between calls, which a rewind would not restore.
        return self.normalvariate(mu, sigma)

    def __reduce__(self) -> tuple[Any, ...]:
        return PartRandom, (self._part,)
