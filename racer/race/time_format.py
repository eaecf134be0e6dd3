"""The format of lap and race times, and of places."""


def format_time(seconds: float) -> str:
    """A time as 1:23.45."""
    minutes, hundredths = divmod(round(seconds * 100), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"


def ordinal(number: int) -> str:
    """1st, 2nd, 11th."""
    return f"{number}{'th' if 10 < number % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
