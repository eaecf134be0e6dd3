"""Keyboard, gamepad and wheel input: devices, presses, calibration, and the player's driver."""
