"""Keyboard, gamepad and wheel input: control names, bindings, and the player's driver."""
