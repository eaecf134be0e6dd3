"""Watches a part's code as it runs: which lines ran, the values that they used, and breakpoints."""
