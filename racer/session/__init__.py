"""A running race with its drivers, recording, telemetry and live tuning. It runs without a screen."""
