"""Live and recorded races in the form that drawing and sound read, and the replay file format."""
