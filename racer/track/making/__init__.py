"""Turns a rough line into a level that can be raced, and makes up such lines."""
