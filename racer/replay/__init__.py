"""A race as something to watch: live, recorded, saved and played back."""
