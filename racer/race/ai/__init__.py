"""The AI drivers: opponents and the autopilot. docs/physics.md describes how they drive."""
