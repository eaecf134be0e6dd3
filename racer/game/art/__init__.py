"""The game's art, all drawn by code. The sun is in the north-west."""
