"""Challenges: short drivetrain puzzles, each a TOML file in a plugin. Start at challenge.py."""
