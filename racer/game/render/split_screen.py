"""Shows a race, live or recorded, in one view or two side by side."""

from collections.abc import Sequence

import pygame

from racer.api import Palette
from racer.game.app import App
from racer.game.render.camera import ui_scale
from racer.game.render.player_view import SETTLED_S, PlayerView
from racer.game.render.world_renderer import WorldRenderer
from racer.game.settings import Settings
from racer.replay.source import Pose, RaceSource

SPLIT_SCALE = 0.8
"""Panels are this much smaller in half a window."""
SPLIT_ZOOM = 1.12
DIVIDER = 4


class SplitScreen:
    """A stage, and the views of it from left to right."""

    def __init__(self, app: App, source: RaceSource, views: Sequence[PlayerView]) -> None:
        self._app, self.source, self.views = app, source, list(views)
        self.advance(SETTLED_S, app.settings)
        self.renderer = WorldRenderer(app.display, source, self.views[0].camera, app.tiles)
        app.tiles = self.renderer.tiles
        app.races_shown += 1

    def follow(self, poses: Sequence[Pose], time: float) -> None:
        """Take a sample of the race."""
        self.renderer.follow(poses, time, [view.camera for view in self.views])

    def advance(self, dt: float, settings: Settings, reading: bool = True) -> None:
        """Fit the views to the window, and move them on by `dt`."""
        window, count = self._app.display.begin(), len(self.views)
        scale = ui_scale(window.width, window.height) * (SPLIT_SCALE if count > 1 else 1.0)
        width = window.width // count
        for index, view in enumerate(self.views):
            view.place(pygame.Rect(index * (window.width - width), 0, width, window.height), scale)
            view.closer = SPLIT_ZOOM if count > 1 else 1.0
            view.advance(dt, settings)
            if reading:
                view.read(exact=dt == 0)

    def draw(self, with_hud: bool = True) -> None:
        """Draw every view."""
        for view in self.views:
            view.draw(self.renderer, with_hud)
        self._app.tiles = self.renderer.tiles
        if len(self.views) > 1:
            window = self._app.display.begin()
            self._app.display.fill((window.centerx - DIVIDER / 2, 0, DIVIDER, window.height), Palette.PANEL)
