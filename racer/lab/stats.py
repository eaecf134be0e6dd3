"""Statistics over seeds: how much a metric varies, and whether a difference is significant."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist, fmean, stdev
from typing import NamedTuple

_SMALL_T = (12.706, 4.303, 3.182, 2.776)
"""Student's t for a two-sided 95% interval, at 1 to 4 degrees of freedom."""


def student_t(freedom: int) -> float:
    """Return Student's t for a two-sided 95% interval with `freedom` degrees of freedom.

    Above 4 degrees of freedom this uses Fisher's series, which is accurate to 0.3%.
    """
    if freedom <= len(_SMALL_T):
        return _SMALL_T[freedom - 1]
    z = NormalDist().inv_cdf(0.975)
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
    )
    return z + sum(term / freedom**power for power, term in enumerate(terms, 1))


class SampleStats(NamedTuple):
    """A sample's mean and standard deviation, and the margin of the mean's 95% confidence interval."""

    mean: float
    deviation: float | None
    margin: float | None
    seeds: int

    @classmethod
    def of(cls, values: Sequence[float | None]) -> "SampleStats | None":
        """Return the statistics of `values`.

        If any value is None, return None, because leaving that value out would bias the result.
        """
        known = [value for value in values if value is not None]
        if not known or len(known) < len(values):
            return None
        if len(known) == 1:
            return cls(known[0], None, None, 1)
        deviation = stdev(known)
        margin = student_t(len(known) - 1) * deviation / sqrt(len(known))
        return cls(fmean(known), deviation, margin, len(known))

    @classmethod
    def between(cls, before: Sequence[float | None], after: Sequence[float | None]) -> "SampleStats | None":
        """Return the statistics of `after` minus `before`, pair by pair, or None if any value is None.

        Pairing runs by seed cancels the variation that they share.
        """
        pairs = zip(before, after, strict=True)
        return cls.of([None if a is None or b is None else b - a for a, b in pairs])

    @property
    def significant(self) -> bool:
        """Whether the mean differs from 0 at 95% confidence."""
        return self.margin is not None and abs(self.mean) > self.margin
