"""Painters of ground tiles."""
