"""The seeded random generator of a part."""

from random import Random
from typing import Any
from zlib import crc32

_MASK = 2**64 - 1


class PartRandom(Random):
    """A `random.Random` whose whole state is a count of draws, kept on its part.

    So it is saved, rewound and recorded with the part's other attributes. Each draw is SplitMix64.
    """

    def __init__(self, part: Any) -> None:
        self._part, self.gauss_next = part, None

    def seed(self, a: Any = None, version: int = 2) -> None:
        """Go to the place in this part's sequence that `a` picks. With None, go back to its start."""
        self._part._draws = 0 if a is None else Random(a).getrandbits(29)

    def getstate(self) -> tuple[Any, ...]:
        return (self._part._draws,)

    def setstate(self, state: tuple[Any, ...]) -> None:
        (self._part._draws,) = state

    def _draw(self) -> int:
        part = self._part
        part._draws += 1
        z = ((crc32(part._seed.encode("utf-8", "replace")) << 32) + part._draws) * 0x9E3779B97F4A7C15 & _MASK
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & _MASK
        z = (z ^ z >> 27) * 0x94D049BB133111EB & _MASK
        return int(z ^ z >> 31)

    def random(self) -> float:
        return (self._draw() >> 11) / 2**53

    def getrandbits(self, k: int, /) -> int:
        words = -(-k // 64)
        return sum(self._draw() << 64 * n for n in range(words)) >> 64 * words - k

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        # The inherited one keeps a spare value from one call to the next.
        return self.normalvariate(mu, sigma)

    def __reduce__(self) -> tuple[Any, ...]:
        return PartRandom, (self._part,)
