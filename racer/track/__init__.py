"""Levels: their files, roads, terrain and surfaces."""
