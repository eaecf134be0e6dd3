"""The level editor. `screen.py` is its entry point, and only a `Draft` holds the data being edited."""
