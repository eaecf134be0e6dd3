"""The AI drivers: opponents and the autopilot. docs/opponents.md describes each module."""
