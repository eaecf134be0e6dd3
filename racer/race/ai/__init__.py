"""The opponents. docs/opponents.md says which file does what."""
