"""A running race with its drivers, recording, telemetry and live tuning. Nothing here needs a screen."""
