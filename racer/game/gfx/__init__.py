"""Drawing primitives: the display, text and panels."""
