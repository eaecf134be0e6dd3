"""Random levels, and the geometry that turns a rough line into a route."""
