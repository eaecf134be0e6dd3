"""The limits on a curve, whether it is written in TOML or read from a file."""

MAX_CURVE_POINTS = 2000
MAX_CURVE_BYTES = 4_000_000
MAX_AXIS_VALUE = 1e9
