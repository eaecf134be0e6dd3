"""One car's view of a race: a camera and a HUD in a viewport."""

import pygame

from racer.api import Palette
from racer.game.camera import Camera, ui_scale
from racer.game.display import Display
from racer.game.hud.hud import Hud
from racer.game.hud.overlays import Overlays
from racer.game.stage import Stage
from racer.game.world_canvas import WorldCanvas
from racer.race.race import Race
from racer.race.racer import Racer

MARKER_S = 2.0
"""An arrow points the car out until this long after the start."""


class View:
    """Call `advance` as time passes, and `draw` when a picture is wanted."""

    def __init__(
        self, display: Display, race: Race, racer: Racer, viewport: pygame.Rect, overlays: Overlays
    ) -> None:
        self._display, self._race, self.racer = display, race, racer
        self.camera = Camera()
        self.hud = Hud(display, race, racer, overlays)
        self._canvas = WorldCanvas(display, self.camera)
        self.resize(viewport)

    def resize(self, viewport: pygame.Rect) -> None:
        """Use another part of the window."""
        self._viewport = viewport
        self.camera.width, self.camera.height = max(1, viewport.width), max(1, viewport.height)

    def advance(self, stage: Stage, blend: float, dt: float) -> None:
        """Move the camera on by `dt`, and read the car."""
        vehicle = self.racer.vehicle
        self.camera.keep_below = self.hud.covers_top
        self.camera.follow(stage.cars[self.racer.index].pose(blend)[:2], (vehicle.vx, vehicle.vy), dt)
        if dt == 0 or self._race.time != self.hud.readings.frame["time"]:
            self.hud.readings.update(self._race.frame(self.racer))
            self.hud.overlays.observe(self.hud.readings.frame)

    def draw(self, stage: Stage, blend: float, quiet: bool = False) -> None:
        """Draw the world and the HUD."""
        camera = self.camera
        self._display.use(self._viewport)
        stage.draw(camera, blend)
        if self._race.time < MARKER_S and len(self._race.racers) > 1:
            x, y = camera.project(*stage.cars[self.racer.index].pose(blend)[:2])
            y, unit = y - 2.4 * camera.scale, ui_scale(camera.width, camera.height)
            for size, color in ((15 * unit, Palette.PANEL), (10.5 * unit, Palette.TORQUE)):
                top = y - 9 * unit - 0.45 * size
                self._display.fill_convex([(x - size, top), (x + size, top), (x, top + 1.25 * size)], color)
        self.hud.overlays.draw_world(self._canvas, self.hud.readings.frame)
        self.hud.draw(camera.width, camera.height, quiet)
        self._display.use(None)
