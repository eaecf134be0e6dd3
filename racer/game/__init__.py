"""The window, drawing, HUD and input. This is the only package that uses pygame."""

import os

# The banner would go to standard output, which may be carrying JSON.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
# Without this, sizes on Windows are raw pixels, and the window is half size at 200%.
os.environ.setdefault("SDL_WINDOWS_DPI_SCALING", "1")
os.environ.setdefault("SDL_RENDER_SCALE_QUALITY", "linear")
os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")
