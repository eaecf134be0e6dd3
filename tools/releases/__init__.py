"""Snapshots of a release, and their comparison with today's code in `tests/release`."""
