"""Formats the lab's measurements as text."""

from racer.lab.stats import SampleStats


def _decimal_places(value: float) -> int:
    if isinstance(value, int):
        return 0
    for limit, places in ((10, 3), (100, 2), (1000, 1)):
        if abs(value) < limit:
            return places
    return 0


def format_value(value: float | None, signed: bool = False) -> str:
    """Format a value to about four significant digits. None gives "-".

    If `signed` is true, a value that is not negative starts with "+".
    """
    if value is None:
        return "-"
    places = _decimal_places(value)
    sign = "+" if signed else ""
    # Adding zero turns -0.0 into 0.0.
    rounded = round(value, places) + 0.0
    return f"{rounded:{sign}.{places}f}"


def format_mean(stats: SampleStats | None) -> str:
    """Format the mean of a sample, without its margin of error. None gives "-"."""
    return format_value(stats.mean if stats else None)


def format_stats(stats: SampleStats | None, signed: bool = False) -> str:
    """Format a sample as "MEAN ± MARGIN", where MARGIN is the 95% margin of error. None gives "-".

    A sample with no margin gives only the mean. If `signed` is true, a mean that is not negative starts with
    "+".
    """
    if stats is None:
        return "-"
    mean = format_value(stats.mean, signed)
    if stats.margin is None:
        return mean
    return f"{mean} ± {format_value(stats.margin)}"
