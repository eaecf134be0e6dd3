"""The game modes. They run without a screen."""
