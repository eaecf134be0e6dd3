"""What `release_snapshot.py` records of a release, and how `tests/release` compares it with today."""
