"""Saving and autosaving a draft."""
