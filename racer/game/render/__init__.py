"""The race world on screen: cameras, ground tiles, vehicles and effects."""
