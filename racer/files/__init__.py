"""Reading and writing files: located errors, forgiving text, atomic saves, and where things live."""
