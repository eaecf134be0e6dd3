"""The screens of the challenges. `play.py` switches between them."""
