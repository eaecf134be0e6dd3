"""The pictures of one race, which any number of views share."""

from racer.game.camera import Camera
from racer.game.car_sprite import VehicleSprite, sprite_for
from racer.game.display import Display
from racer.game.tiles import Tiles
from racer.game.trails import Trails
from racer.race.race import Race
from racer.vehicle.wheeled import WheeledVehicle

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
        self.cars = [sprite_for(self._display, racer, CAR_DETAIL * detail) for racer in self._race.racers]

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
        self.tiles.draw(camera)
        seen = [sprite for sprite in self.cars if _sees(camera, sprite)]
        for sprite in seen:
            sprite.draw_shadow(camera, blend)
        self._trails.draw(camera, self._race.time)
        for sprite in seen:
            sprite.draw(camera, blend)


def _detail(camera: Camera) -> int:
    return next(pixels for largest, pixels in _DETAILS if camera.size_factor <= largest)


def _sees(camera: Camera, sprite: VehicleSprite) -> bool:
    west, south, east, north = camera.bounds(6.0)
    vehicle = sprite.racer.vehicle
    return west < vehicle.x < east and south < vehicle.y < north
