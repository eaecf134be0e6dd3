"""The scenes that tools/screenshots.py captures."""
