"""`racer check`: loads and runs a user's plugin, car, level or setup, and reports its faults."""
