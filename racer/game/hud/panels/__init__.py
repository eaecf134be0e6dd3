"""The panels of time, position and speed."""
