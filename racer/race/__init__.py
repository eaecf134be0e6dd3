"""The race: its world, rules, timing and AI drivers. It runs without a screen."""
