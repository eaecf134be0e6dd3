"""Shows a race, live or recorded, in one view or two side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

import pygame

from racer.api import Palette
from racer.game.gfx.display import Display
from racer.game.render.camera import ui_scale
from racer.game.render.player_view import SETTLED_S, PlayerView
from racer.game.render.tile_cache import TileCache
from racer.game.render.world_renderer import WorldRenderer
from racer.game.settings import Settings
from racer.replay.race_source import Pose, RaceSource

SPLIT_SCALE = 0.8
"""Panels are this much smaller in half a window."""
SPLIT_ZOOM = 1.12
DIVIDER = 4


@dataclass
class SharedGround:
    """The ground tiles of the race that was last shown, which the next race may be able to use."""

    tiles: TileCache | None = None
    races_shown: int = 0


class SplitScreen:
    """One world renderer, and the views of it from left to right."""

    def __init__(
        self,
        display: Display,
        settings: Settings,
        ground: SharedGround,
        source: RaceSource,
        views: Sequence[PlayerView],
    ) -> None:
        self._display, self._ground, self.source, self.views = display, ground, source, list(views)
        self.advance(SETTLED_S, settings)
        self.renderer = WorldRenderer(display, source, self.views[0].camera, ground.tiles)
        ground.tiles = self.renderer.tiles
        ground.races_shown += 1

    def follow(self, poses: Sequence[Pose], time: float) -> None:
        """Take a sample of the race."""
        self.renderer.follow(poses, time, [view.camera for view in self.views])

    def advance(self, dt: float, settings: Settings, reading: bool = True) -> None:
        """Fit the views to the window, and move them on by `dt`."""
        window, count = self._display.begin(), len(self.views)
        scale = ui_scale(window.width, window.height) * (SPLIT_SCALE if count > 1 else 1.0)
        width = window.width // count
        for index, view in enumerate(self.views):
            view.place(pygame.Rect(index * (window.width - width), 0, width, window.height), scale)
            view.zoom_factor = SPLIT_ZOOM if count > 1 else 1.0
            view.advance(dt, settings)
            if reading:
                view.read(exact=dt == 0)

    def draw(self, with_hud: bool = True) -> None:
        """Draw every view."""
        for view in self.views:
            view.draw(self.renderer, with_hud)
        self._ground.tiles = self.renderer.tiles
        if len(self.views) > 1:
            window = self._display.begin()
            self._display.fill((window.centerx - DIVIDER / 2, 0, DIVIDER, window.height), Palette.PANEL)
