"""Painters of the things that stand on a level."""
