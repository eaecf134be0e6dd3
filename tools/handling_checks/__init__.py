"""The checks of `tools/handling.py`. The tests run a part of each."""
