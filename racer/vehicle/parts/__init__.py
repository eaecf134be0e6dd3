"""The game's side of plugin parts: the kinds of part (slots), and the code that runs each part safely."""
