"""The height and surface of the ground, and the decorative areas on it."""
