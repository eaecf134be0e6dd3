"""The screens of the challenges. `play.py` leads from one to the next."""
