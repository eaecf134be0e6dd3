"""The level editor. `screen.py` joins its parts, and only `draft.py` holds what is being edited."""
