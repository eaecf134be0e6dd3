"""Generates random levels, and has the geometry that turns a rough road centre line into a route."""
