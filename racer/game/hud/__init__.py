"""The panels and notices over a race."""
