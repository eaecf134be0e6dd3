"""The host side of plugin parts: the slots, and the guard that runs each part."""
