"""Menu widgets that the screens and the editor share."""
