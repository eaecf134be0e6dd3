"""Formatting of lap times, race times and finishing positions.

Every time is rounded to the nearest hundredth of a second. A gap or a sector is the difference of two rounded
times, so that the figures on screen add up.
"""

from collections.abc import Sequence
from itertools import pairwise


def rounded_time(seconds: float) -> float:
    """Return a time as it is shown, rounded to the nearest hundredth of a second."""
    # Results are stored with four decimals, and a stored time must be shown as it was in the race.
    return round(round(seconds, 4) * 100) / 100


def time_gap(seconds: float, reference: float) -> float:
    """Return by how many seconds a time exceeds `reference`, as both are shown."""
    return rounded_time(rounded_time(seconds) - rounded_time(reference))


def sector_seconds(splits: Sequence[float]) -> list[float]:
    """Return each sector's duration as it is shown, given the lap's time at the end of each sector."""
    return [time_gap(end, start) for start, end in pairwise((0.0, *splits))]


def format_time(seconds: float) -> str:
    """Format a time in seconds as minutes, seconds and hundredths, such as `1:23.45`."""
    minutes, hundredths = divmod(round(rounded_time(seconds) * 100), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"


def format_gap(seconds: float) -> str:
    """Format a gap with its sign, such as `+3.20`, `-0.05` or `+1:02.50`."""
    gap = rounded_time(seconds)
    size = f"{abs(gap):.2f}" if abs(gap) < 60 else format_time(abs(gap))
    return f"-{size}" if gap < 0 else f"+{size}"


def ordinal(number: int) -> str:
    """Return `number` with its English ordinal suffix, such as `1st`, `2nd` or `11th`."""
    if 10 < number % 100 < 14:
        return f"{number}th"
    suffix = {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"
