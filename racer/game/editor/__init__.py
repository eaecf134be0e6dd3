"""The level editor, whose entry point is `screen.py`.

The data being edited is held in one place only, a `Draft`.
"""
