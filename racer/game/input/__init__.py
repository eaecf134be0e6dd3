"""Keyboard and gamepad input: control names, bindings, and the player's driver."""
