"""The parts of the soak test, one job to a file."""
