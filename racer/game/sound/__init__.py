"""Sound, all synthesised from telemetry frames."""
