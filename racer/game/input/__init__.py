"""Keys and pads: what they are called, what they are bound to, and the driver that they make."""
