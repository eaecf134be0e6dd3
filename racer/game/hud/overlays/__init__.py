"""The overlay host, and the overlays that are built into the game."""
