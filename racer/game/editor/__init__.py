"""The level editor. `screen.py` is its entry point, and only `model/draft.py` holds the data being edited."""
