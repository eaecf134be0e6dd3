"""Views of a race: a camera and a HUD for each player, and the clock that moves them."""
