"""The renderer of one race's world, which any number of views share."""

import gc
from collections.abc import Sequence
from math import dist

from racer.api import Color
from racer.game.art.brush import SUN, mix
from racer.game.art.time_of_day import daylight_of
from racer.game.gfx.display import Display, Picture
from racer.game.render.braking_line import BrakingLine
from racer.game.render.braking_plan import LineMark
from racer.game.render.camera import Camera
from racer.game.render.effects_quality import Effects
from racer.game.render.lighting import Lighting
from racer.game.render.particles import Particles
from racer.game.render.tile_baker import sprite_of
from racer.game.render.tile_cache import TileCache
from racer.game.render.tile_worker import TileWorker
from racer.game.render.vehicle_sprite import VehicleSprite, sprite_for
from racer.game.render.weather import Weather
from racer.game.render.wheel_effects import WheelEffects
from racer.game.scenery import SceneryItem
from racer.race.physics_world import CLEARING_HEIGHT_M
from racer.replay.race_source import Entrant, Pose, RaceSource
from racer.track.level_schema import LOOSE_PROPS
from racer.track.surfaces import Surface, surfaces

_ORANGE = (255, 120, 30)
CAR_DETAIL = 1.5
"""Resolution of the cars' images, as a multiple of the ground's resolution.

Cars need more detail because rotating an image blurs it.
"""
CAR_REACH_M = 6.0
MIN_FLIGHT_M = 0.15
SHOW_THROUGH_OPACITY = 0.7
"""Opacity of the followed car when it is under a tree or a gantry, from 0 to 1."""
_DETAILS = ((1.25, 16), (1.8, 22), (float("inf"), 28))
"""The resolution at which to render the ground, for each size of view.

Each pair is (largest `Camera.size_factor`, pixels per metre). The first pair that fits the view is used.
"""


class WorldRenderer:
    """Draws the ground, the cars and their effects.

    `tiles` is an earlier race's cache of ground images. It is reused if it has the same level and resolution.
    `worker`, if any, bakes the ground ahead of the cameras.
    """

    def __init__(
        self,
        display: Display,
        source: RaceSource,
        camera: Camera,
        tiles: TileCache | None,
        worker: TileWorker | None,
    ) -> None:
        self._display = display
        self._source = source
        self._worker = worker
        self.particles = Particles(display)
        self.wheel_effects = WheelEffects(self.particles)
        self.effects = Effects()
        self._braking_line = BrakingLine(display)
        level = source.level
        surface = surfaces()[source.level.main_surface]
        self._weather = Weather(display, level)
        daylight = daylight_of(level.landscape)
        self._lighting = Lighting(display, daylight.ambient) if daylight.needs_lamps else None
        self._sunlit = level.landscape.time_of_day != "night"
        self._soil = _dirt_color(surface)
        self.ghost: tuple[Entrant, Pose] | None = None
        """A recorded ghost car to draw, which is not in the race."""
        self.extra_cars: list[tuple[Entrant, Pose]] = []
        """Translucent cars to draw that are not in the race.

        They are the shadow cars that show what-if setups, and the player's original run through a stretch
        that is being looped.
        """
        if tiles is not None:
            tiles.clear_marks()
            # Finished races hold reference cycles that only the collector frees. A pause here is not noticed.
            gc.collect()
        self._paint(camera, tiles)

    def _paint(self, camera: Camera, tiles: TileCache | None) -> None:
        detail = _detail(camera)
        level = self._source.level
        if tiles is None or tiles.level is not level or tiles.pixels_per_m != detail:
            before = tiles
            tiles = TileCache(self._display, level, detail, self._worker)
            if before is not None:
                before.clear_cache()
                if before.level is level:
                    tiles.marks = before.marks
        self.tiles = tiles
        self._loose_detail = 2 * detail
        self._loose: dict[str, list[Picture]] = {}
        """The [shadow, image] pictures for each kind of prop that cars can knock about."""
        for kind, (_, radius) in LOOSE_PROPS.items():
            item = SceneryItem(0, 0, kind, 1.3 * radius, _ORANGE)
            shadow = self._display.picture(sprite_of(item, self._loose_detail, True), rough=True)
            prop = self._display.picture(sprite_of(item, self._loose_detail, False))
            self._loose[kind] = [shadow, prop]
        self._sprites: dict[int, VehicleSprite] = {}
        # Painting a car takes several milliseconds, which must not be spent as it comes into view.
        for car, entrant in enumerate(self._source.entrants):
            self._sprite(car, entrant)

    def _sprite(self, car: int, entrant: Entrant) -> VehicleSprite:
        """Return a car's sprite. The car is painted if it is new, or if its appearance has changed."""
        sprite = self._sprites.get(car)
        if sprite is None or (
            sprite.entrant is not entrant and _appearance(sprite.entrant) != _appearance(entrant)
        ):
            sprite = sprite_for(self._display, entrant, CAR_DETAIL * self.tiles.pixels_per_m, self._soil)
        sprite.entrant = entrant
        self._sprites[car] = sprite
        return sprite

    def _draw_loose(self, camera: Camera) -> None:
        west, south, east, north = camera.bounds(2.0)
        for kind, x, y, angle in self._source.loose():
            if west < x < east and south < y < north:
                for picture, fall in zip(self._loose[kind], (0.25, 0.0), strict=True):
                    side = picture.width / self._loose_detail
                    box = camera.box(x - SUN[0] * fall, y - SUN[1] * fall, side, side)
                    self._display.draw(picture, box, camera.degrees(angle))

    def follow(self, poses: Sequence[Pose], time: float) -> None:
        """Emit skid marks and particles for the cars' `poses`, sampled at the race time `time`."""
        self.wheel_effects.follow(self._source.entrants, poses, self.tiles, time)

    def draw(self, camera: Camera, followed: int, line: Sequence[LineMark] = ()) -> None:
        """Draw the world as `camera` sees it, following the car `followed`, whose braking line is `line`."""
        source = self._source
        effects = self.effects
        time = self._source.time
        if _detail(camera) != self.tiles.pixels_per_m:
            self._paint(camera, self.tiles)
        self.tiles.draw(camera)
        self._draw_loose(camera)
        self.particles.draw_under_cars(camera, time, effects)
        self._braking_line.draw(camera, line)
        seen = [
            (self._sprite(car, source.entrants[car]), pose)
            for car, pose in enumerate(source.poses)
            if camera.sees(pose.x, pose.y, CAR_REACH_M)
        ]
        self._draw_cars(camera, seen)
        self._draw_tall(camera, followed)
        self._weather.draw(camera, time, effects)
        if self._lighting:
            self._lighting.draw(camera, source, followed, self.tiles.tall.lamps(camera), effects)
            self._lighting.draw_car_lamps(camera, ((sprite.entrant, pose) for sprite, pose in seen))
        self.particles.draw_over_cars(camera, time, effects)

    def _draw_cars(self, camera: Camera, seen: list[tuple[VehicleSprite, Pose]]) -> None:
        for sprite, pose in seen:
            # At night there is no sun, but a shadow still shows how high a car is flying.
            if self._sunlit or pose.height > MIN_FLIGHT_M:
                sprite.draw_shadow(camera, pose)
        if self.ghost:
            entrant, pose = self.ghost
            self._sprite(-1, entrant).draw(camera, pose._replace(faded=1.0))
        for number, (entrant, pose) in enumerate(self.extra_cars):
            self._sprite(-2 - number, entrant).draw(camera, pose._replace(faded=1.0))
        for sprite, pose in sorted(seen, key=lambda car: car[1].height):
            sprite.draw(camera, pose)

    def _draw_tall(self, camera: Camera, followed: int) -> None:
        """Draw the tall scenery, then the followed car again, so that the car shows through the scenery.

        Any car that is flying over the followed car is also drawn again, on top.
        """
        source = self._source
        pose = self._source.poses[followed]
        self.tiles.tall.draw(camera, source.time, self.effects)
        opacity = SHOW_THROUGH_OPACITY / 2 if pose.faded else SHOW_THROUGH_OPACITY
        self._sprite(followed, source.entrants[followed]).draw_body(camera, pose, opacity)
        for car, other in enumerate(source.poses):
            if other.height > pose.height + CLEARING_HEIGHT_M and dist(other[:2], pose[:2]) < CAR_REACH_M:
                self._sprite(car, source.entrants[car]).draw_body(camera, other, SHOW_THROUGH_OPACITY)


def _dirt_color(surface: Surface) -> Color:
    """Return the colour of the dirt on a car, for a level whose road is mostly of `surface`."""
    if surface.id in ("snow", "ice"):
        return surface.dust
    source = surfaces()["dirt"] if surface.paved else surface
    return mix(source.mark, source.color, 0.4)


def _appearance(entrant: Entrant) -> object:
    body = entrant.body
    return entrant.look, body.length_m, body.width_m, body.wheelbase_m, entrant.center_x


def _detail(camera: Camera) -> int:
    return next(pixels for max_factor, pixels in _DETAILS if camera.size_factor <= max_factor)
