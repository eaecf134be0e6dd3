"""Functions that draw props and other scenery."""
