"""Snapshots of a release, and their comparison with the current code in `tests/release`."""
