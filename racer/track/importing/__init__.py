"""Makes levels from maps, recorded laps, centre lines and cones."""
