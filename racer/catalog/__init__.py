"""Finds, checks and loads plugins, cars, levels and setups."""
