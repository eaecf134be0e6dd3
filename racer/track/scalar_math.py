"""`clamp` and `approach` for the compiled modules.

Those of `racer.api` stay interpreted, since a plugin may give them any kind of number.
"""


def clamp(value: float, low: float = 0.0, high: float = 1.0) -> float:
    """`value`, limited to the range from `low` to `high`."""
    return low if value < low else high if value > high else value


def approach(value: float, target: float, step: float) -> float:
    """`value`, moved toward `target` by at most `step`."""
    return clamp(target, value - step, value + step)
