"""Painters of props and other scenery."""
