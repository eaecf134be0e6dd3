"""The level being edited: its data, geometry, edits and validation."""
