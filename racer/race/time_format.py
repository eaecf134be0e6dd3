"""Formatting of lap times, race times and finishing positions."""


def format_time(seconds: float) -> str:
    """Format a time in seconds as minutes, seconds and hundredths, such as `1:23.45`."""
    minutes, hundredths = divmod(round(seconds * 100), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"


def ordinal(number: int) -> str:
    """Return `number` with its English ordinal suffix, such as `1st`, `2nd` or `11th`."""
    if 10 < number % 100 < 14:
        return f"{number}th"
    suffix = {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"
