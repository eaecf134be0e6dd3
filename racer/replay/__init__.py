"""Supplies live and recorded races to the graphics and sound code, and defines the replay file format."""
