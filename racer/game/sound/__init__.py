"""Sound, all made by code from the frame."""
