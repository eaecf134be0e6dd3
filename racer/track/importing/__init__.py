"""Makes levels from imported data: maps, recorded laps, road centre lines and cone positions."""
