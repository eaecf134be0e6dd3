"""Runs the game's frames on an unseen display, for the benchmarks of memory and loading."""

from racer.game.app import App

FRAME_S = 1 / 60


def show_frame(app: App, seconds: float = FRAME_S) -> None:
    """Run a frame's ticks, draw, and present."""
    app.update(seconds)
    app.draw()
    app.display.present()
