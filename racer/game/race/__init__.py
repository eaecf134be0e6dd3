"""A running race in the window, and the screen on which a person drives it."""
