"""The steps of `tools/compile.py`, and the hook that puts its result in a wheel."""
