"""The editor's map."""
