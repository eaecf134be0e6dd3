"""The schema of the player's settings, with key bindings and wheel set-ups."""
