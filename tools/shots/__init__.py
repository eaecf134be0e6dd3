"""The scenes that tools/screenshots.py photographs."""
