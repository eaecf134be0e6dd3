"""The format of lap and race times."""


def format_time(seconds: float) -> str:
    """A time as 1:23.45."""
    minutes, hundredths = divmod(round(seconds * 100), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"
