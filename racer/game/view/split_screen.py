"""Shows a live or recorded race in one to four views, which divide the window between them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pygame

from racer.api import Palette
from racer.game.gfx.display import Display
from racer.game.gfx.panel import ui_scale
from racer.game.preferences.settings import Settings
from racer.game.render.effects_quality import QUALITIES, AutoQuality, Effects
from racer.game.render.tile_cache import TileCache
from racer.game.render.tile_worker import TileWorker
from racer.game.render.world_renderer import WorldRenderer
from racer.game.view.player_view import SETTLED_S, PlayerView
from racer.game.view.race_overview import RaceOverview
from racer.replay.race_source import Pose, RaceSource

SPLIT_SCALE = 0.8
"""The scale of HUD panels in split screen, relative to a full window."""
ZOOMS = (1.0, 1.12, 1.3, 1.3)
"""The camera's zoom factor when the window has one, two, three or four views.

Smaller views zoom in, so that cars stay visible.
"""
DIVIDER = 4


def viewports(window: pygame.Rect, views: int) -> list[pygame.Rect]:
    """Divide the window for `views` views, and return the rectangles in reading order.

    One view gets the whole window, and two get its left and right halves. For three or four views, all four
    quarters are returned.
    """
    columns = 2 if views > 1 else 1
    rows = 2 if views > 2 else 1
    width = window.width // columns
    height = window.height // rows
    return [
        pygame.Rect(column * (window.width - width), row * (window.height - height), width, height)
        for row in range(rows)
        for column in range(columns)
    ]


@dataclass
class SharedGround:
    """The cached images of the ground from the last race shown, which the next race may reuse."""

    tiles: TileCache | None = None
    worker: TileWorker | None = None
    """The worker that bakes ground in advance. A headless game has none."""
    races_shown: int = 0
    auto_quality: AutoQuality = field(default_factory=AutoQuality)
    """The automatic choice of effects quality, which also carries over from one race to the next."""


class SplitScreen:
    """The one to four views of a race, which share one world renderer."""

    def __init__(
        self,
        display: Display,
        settings: Settings,
        ground: SharedGround,
        source: RaceSource,
        views: Sequence[PlayerView],
    ) -> None:
        self._display = display
        self._ground = ground
        self.source = source
        self.views = list(views)
        self._overview = RaceOverview(display, source) if len(views) == 3 else None
        self.advance(SETTLED_S, settings)
        self.renderer = WorldRenderer(display, source, self.views[0].camera, ground.tiles, ground.worker)
        ground.tiles = self.renderer.tiles
        ground.races_shown += 1

    @property
    def race_area(self) -> pygame.Rect:
        """The rectangle that holds every view of the race: the window, less any workbench's docks."""
        return self.views[0].race_box.unionall([view.race_box for view in self.views])

    def follow(self, poses: Sequence[Pose], time: float) -> None:
        """Update the tyre marks, particles and HUD time gaps from every car's pose at `time`."""
        self.renderer.follow(poses, time)
        for view in self.views:
            if view.hud:
                view.hud.gaps.add(poses, time)

    def advance(self, dt: float, settings: Settings, reading: bool = True) -> None:
        """Fit the views to the window, and advance their cameras by `dt` seconds.

        If `reading` is true, each HUD is also given its car's latest telemetry.
        """
        window = self._display.begin()
        count = len(self.views)
        quality = self._ground.auto_quality.quality if settings.effects == "auto" else settings.effects
        self._effects = Effects(QUALITIES[quality], settings.flashes)
        scale = ui_scale(window.width, window.height) * (SPLIT_SCALE if count > 1 else 1.0)
        for view, viewport in zip(self.views, viewports(window, count), strict=False):
            view.place(viewport, scale)
            view.zoom_factor = ZOOMS[count - 1]
            view.advance(dt, settings)
            if reading:
                view.read(exact=dt == 0)

    def draw(self, with_hud: bool = True) -> None:
        """Draw every view."""
        self.renderer.effects = self._effects
        for view in self.views:
            view.draw(self.renderer, with_hud)
        self._ground.tiles = self.renderer.tiles
        if len(self.views) > 1:
            window = self._display.begin()
            if self._overview:
                hud = self.views[0].hud
                renew_text = not (hud and with_hud) or hud.panels.renew_text
                scale = ui_scale(window.width, window.height)
                self._overview.draw(viewports(window, 3)[-1], scale, renew_text)
            self._display.fill((window.centerx - DIVIDER / 2, 0, DIVIDER, window.height), Palette.PANEL)
            if len(self.views) > 2:
                self._display.fill((0, window.centery - DIVIDER / 2, window.width, DIVIDER), Palette.PANEL)
