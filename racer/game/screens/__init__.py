"""Everything that the window can be showing."""
