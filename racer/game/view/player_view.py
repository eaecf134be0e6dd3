"""One car's view of a race: a camera and an optional HUD, in a rectangle of the window."""

from math import dist

import pygame

from racer.api import Frame, Palette, clamp
from racer.game.gfx.display import Display
from racer.game.hud.car_hud import Hud
from racer.game.hud.messages.name_tags import car_box
from racer.game.preferences.settings import Settings
from racer.game.render.braking_plan import BrakingPlan
from racer.game.render.camera import Camera
from racer.game.render.look_ahead import LookAhead
from racer.game.render.world_canvas import WorldCanvas
from racer.game.render.world_renderer import WorldRenderer
from racer.replay.race_source import RaceSource

MARKER_S = 2.0
"""Seconds after the start for which an arrow marks the player's car."""
CROWD_M = 16.0
"""An arrow is drawn over the player's car whenever another car is within this many metres."""
SETTLED_S = 60.0
"""A time step so long that a camera reaches its target in one update, in seconds.

It is used to put the cameras in place when a race is first shown.
"""


class PlayerView:
    """A viewport with a camera that follows one car, and an optional HUD.

    Call `advance` and `read` as time passes, and `draw` when a picture is wanted.
    """

    def __init__(self, display: Display, source: RaceSource, car: int, hud: Hud | None = None) -> None:
        self._display = display
        self._source = source
        self.car = car
        self.hud = hud
        self.camera = Camera()
        self._look_ahead = LookAhead(source.level)
        self.braking_plan: BrakingPlan | None = None
        """The source of the braking line, if a person is driving the car."""
        self.zoom_factor = 1.0
        """A factor that multiplies the zoom chosen in the settings."""
        self._cursor: Frame | None = None
        self._canvas = WorldCanvas(display, self.camera)
        self._viewport = pygame.Rect()
        self._settings = Settings()
        self.place(display.begin(), 1.0)

    def place(self, viewport: pygame.Rect, scale: float) -> None:
        """Set the view's rectangle in the window, and its `scale` in pixels per panel unit."""
        self._scale = scale
        if viewport != self._viewport:
            self._viewport = viewport
            self._set_race_box(viewport)

    def _set_race_box(self, viewport: pygame.Rect) -> None:
        self.race_box = viewport.copy()
        """The part of the window in which the race is drawn. A workbench's docks take the rest."""
        self.camera.width = max(1, viewport.width)
        self.camera.height = max(1, viewport.height)

    def advance(self, dt: float, settings: Settings) -> None:
        """Update the camera so that it follows the car, after `dt` seconds have passed."""
        camera = self.camera
        pose = self._source.poses[self.car]
        hud = self.hud
        self._settings = settings
        camera.zoom = self.zoom_factor * settings.zoom / 100
        camera.heading_up = settings.camera == "heading"
        camera.keep_below, camera.keep_inside = (hud.covers_top, hud.covers_sides) if hud else (0, 0)
        camera.keep_above = hud.covers_bottom if hud else 0
        camera.keep_road_out_of = hud.corners if hud else []
        cursor = hud.overlays.cursor.frame if hud else None
        if cursor is not self._cursor:
            # The car has jumped to the moment at the graphs' cursor, or back to the present.
            self._cursor = cursor
            dt = SETTLED_S
        camera.follow((pose.x, pose.y), (pose.vx, pose.vy), dt, pose.heading, self._look_ahead.path(pose))
        if settings.shake:
            camera.shake(clamp(pose.jolt), self._source.time)
        if hud:
            hud.settings = settings

    @property
    def car_box(self) -> pygame.Rect:
        """The rectangle of window pixels round the followed car."""
        return car_box(self._source, self.car, self.camera).move(self.race_box.topleft)

    def read(self, exact: bool) -> None:
        """Give the HUD the car's latest frame of telemetry.

        A frame with the same race time as the HUD's last frame is skipped, unless `exact` is true.
        """
        hud = self.hud
        frame = hud and self._source.frame(self.car)
        if hud and frame and (exact or frame["time"] != hud.readings.frame["time"]):
            hud.observe(frame, stands_still=exact)

    def draw(self, renderer: WorldRenderer, with_hud: bool = True) -> None:
        """Draw the world and the HUD."""
        camera = self.camera
        source = self._source
        race_box = self.hud.arrange(self._viewport, self._scale) if self.hud and with_hud else self._viewport
        if race_box != self.race_box:
            self._set_race_box(race_box)
            self.advance(SETTLED_S, self._settings)
        self._display.set_viewport(race_box)
        plan = self.braking_plan if self._settings.braking_line else None
        line = plan.marks(source.poses[self.car], self._display.clock_s) if plan else []
        renderer.draw(camera, self.car, line)
        if self.hud and with_hud:
            own = source.poses[self.car]
            near = any(dist(own[:2], pose[:2]) < CROWD_M for pose in source.poses if pose is not own)
            marked = near or (len(source.poses) > 1 and (source.time < MARKER_S or self.hud.narrow))
            if marked and self.hud.style != "off":
                self._draw_marker(*camera.project(own.x, own.y), 1.0 if source.time < MARKER_S else 0.65)
            self._canvas.begin(self.hud.workbench.scale if self.hud.is_docked else 0.0)
            self.hud.begin_drawing(camera, self._scale)
            self.hud.draw_world(self._canvas)
            self.hud.draw(camera, self._scale)
        self._display.set_viewport(None)
        if self.hud and with_hud:
            self.hud.draw_docks()

    def _draw_marker(self, x: float, y: float, share: float) -> None:
        y = y - 2.4 * self.camera.scale
        unit = share * self._scale
        for size, color in ((15 * unit, Palette.PANEL), (10.5 * unit, Palette.TORQUE)):
            top = y - 9 * unit - 0.45 * size
            self._display.fill_convex([(x - size, top), (x + size, top), (x, top + 1.25 * size)], color)
