"""Copies of `clamp` and `approach` for the simulation modules that are compiled for speed.

The versions in `racer.api` are never compiled, since a plugin may pass them any kind of number.
"""


def clamp(value: float, low: float = 0.0, high: float = 1.0) -> float:
    """Return `value` limited to the range from `low` to `high`."""
    if value < low:
        return low
    if value > high:
        return high
    return value


def approach(value: float, target: float, step: float) -> float:
    """Return `value` moved toward `target` by at most `step`."""
    return clamp(target, value - step, value + step)
