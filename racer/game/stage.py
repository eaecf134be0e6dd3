"""The pictures of one race, which any number of views share."""

from math import degrees

from racer.game.art.brush import SUN
from racer.game.camera import Camera
from racer.game.car_sprite import VehicleSprite, sprite_for
from racer.game.display import Display
from racer.game.scenery import Thing
from racer.game.tiles import Tiles, sprite_of
from racer.game.trails import Trails
from racer.race.race import Race
from racer.track.level_file import LOOSE_PROPS
from racer.vehicle.build import Build
from racer.vehicle.wheeled import WheeledVehicle

_ORANGE = (255, 120, 30)
TRAIL_TICKS = 4
CAR_DETAIL = 1.5
"""Cars are painted this much finer than the ground, since turning them blurs them."""
_DETAILS = ((1.25, 16), (1.8, 22), (float("inf"), 28))
"""The ground's pixels in a metre, for viewports up to each size factor."""


class Stage:
    """Ground, cars and trails. The `tiles` of an earlier race on the level are used again."""

    def __init__(self, display: Display, race: Race, camera: Camera, tiles: Tiles | None = None) -> None:
        self._display, self._race = display, race
        self._trails = Trails(display)
        if tiles is not None:
            tiles.wipe()
        self._paint(camera, tiles)

    def _paint(self, camera: Camera, tiles: Tiles | None) -> None:
        detail, level = _detail(camera), self._race.level
        if tiles is None or tiles.level is not level or tiles.pixels_per_m != detail:
            tiles = Tiles(self._display, level, detail)
        self.tiles = tiles
        self._loose_detail = 2 * detail
        self._loose = {
            kind: [
                self._display.picture(sprite_of(Thing(0, 0, kind, 1.3 * radius, _ORANGE), 2 * detail, s))
                for s in (True, False)
            ]
            for kind, (_, radius) in LOOSE_PROPS.items()
        }
        self.cars = [sprite_for(self._display, racer, CAR_DETAIL * detail) for racer in self._race.racers]

    def _repaint_changed(self) -> None:
        for index, sprite in enumerate(self.cars):
            was, now = sprite.build, sprite.racer.vehicle.build
            if now is not was:
                sprite.build = now
                if _shape(now) != _shape(was):
                    self.cars[index] = sprite_for(
                        self._display, sprite.racer, CAR_DETAIL * self.tiles.pixels_per_m
                    )

    def _draw_loose(self, camera: Camera) -> None:
        west, south, east, north = camera.bounds(2.0)
        for kind, body in self._race.world.loose:
            x, y = body.position
            if west < x < east and south < y < north:
                for picture, fall in zip(self._loose[kind], (0.25, 0.0), strict=True):
                    side = picture.width / self._loose_detail
                    box = camera.box(x - SUN[0] * fall, y - SUN[1] * fall, side, side)
                    self._display.draw(picture, box, -degrees(body.angle))

    def after_tick(self, camera: Camera) -> None:
        """Follow the race."""
        race = self._race
        for sprite in self.cars:
            sprite.after_tick()
            racer = sprite.racer
            if (race.ticks + racer.index) % TRAIL_TICKS == 0 and isinstance(racer.vehicle, WheeledVehicle):
                self._trails.follow(racer.index, racer.vehicle, self.tiles, race.time, _sees(camera, sprite))

    def draw(self, camera: Camera, blend: float) -> None:
        """Draw the world, `blend` of the way through the last tick."""
        if _detail(camera) != self.tiles.pixels_per_m:
            self._paint(camera, None)
        self._repaint_changed()
        self.tiles.draw(camera)
        self._draw_loose(camera)
        seen = [sprite for sprite in self.cars if _sees(camera, sprite)]
        for sprite in seen:
            sprite.draw_shadow(camera, blend)
        self._trails.draw(camera, self._race.time)
        for sprite in seen:
            sprite.draw(camera, blend)


def _shape(build: Build) -> object:
    return build.look, build.body.length_m, build.body.width_m, build.body.wheelbase_m


def _detail(camera: Camera) -> int:
    return next(pixels for largest, pixels in _DETAILS if camera.size_factor <= largest)


def _sees(camera: Camera, sprite: VehicleSprite) -> bool:
    west, south, east, north = camera.bounds(6.0)
    vehicle = sprite.racer.vehicle
    return west < vehicle.x < east and south < vehicle.y < north
