"""Sound: the race's effects, the co-driver and the menus' music."""
