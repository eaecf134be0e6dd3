"""The game's menu screens."""
