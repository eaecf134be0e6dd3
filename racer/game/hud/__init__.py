"""The panels and notices that are drawn over a race."""
