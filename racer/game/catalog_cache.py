"""A cache of the catalog's cars and levels, for menus that must also list the broken ones."""

from contextlib import suppress
from pathlib import Path

from racer.catalog.catalog import Catalog
from racer.catalog.file_watch import Stamps, stamp_files
from racer.catalog.resolve_car import resolve_car
from racer.catalog.shipped_ids import is_shipped
from racer.files.errors import InputError
from racer.track.landscapes import landscapes
from racer.track.level import Level
from racer.vehicle.car_spec import CarSpec

MAX_RANKED = 40


class CatalogCache:
    """A cache of resolved cars and levels. Each is loaded once, and again after its file is saved."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._levels: dict[Path, tuple[Stamps, Level | InputError]] = {}
        self._cars: dict[tuple[str, str], tuple[object, CarSpec | InputError]] = {}

    def level(self, name: str) -> Level | InputError:
        """Return the level with id `name`, or the error that loading it raised."""
        path = self._catalog.levels[name]
        stamps = stamp_files([path])
        if path not in self._levels or self._levels[path][0] != stamps:
            try:
                self._levels[path] = stamps, self._catalog.level(name)
            except InputError as error:
                self._levels[path] = stamps, error
        return self._levels[path][1]

    def level_with_route(self, name: str) -> Level | None:
        """Return the level with id `name`, or None if it is missing, broken or has no route."""
        level = self.level(name) if name in self._catalog.levels else None
        return level if isinstance(level, Level) and level.route else None

    def level_names(self, any_ground: bool) -> list[str]:
        """Return the level ids in menu order: by landscape, then circuits first, then the shortest first.

        Levels with no route are listed only if `any_ground` is true. If there are more than `MAX_RANKED`
        levels, the user's own levels are not loaded for sorting, and come last in order of name.
        """
        ranks: dict[str, tuple[object, ...]] = {}
        for name in self._catalog.levels:
            if len(self._catalog.levels) > MAX_RANKED and not is_shipped(self._catalog.levels[name]):
                ranks[name] = (3, name)
            elif isinstance(level := self.level(name), InputError):
                ranks[name] = (2,)
            elif level.route and not level.file.arena:
                land = list(landscapes()).index(level.file.landscape)
                ranks[name] = (
                    0,
                    level.file.made_for == "hover",
                    land,
                    not level.route.closed,
                    level.route.length,
                )
            elif level.route or any_ground:
                ranks[name] = (1,)
        return sorted(ranks, key=ranks.__getitem__)

    def usable_level(self, name: str) -> Level:
        """Return the level with id `name`, or the default level if that one is missing or broken."""
        level = self.level(name.lower()) if name.lower() in self._catalog.levels else None
        level = level if isinstance(level, Level) else self.level(self._catalog.default_level)
        if isinstance(level, InputError):
            raise level
        return level

    def car(self, name: str, surface: str = "") -> CarSpec | InputError:
        """Return the spec of the car `name` with no setup applied, or the error that loading it raised."""
        files = []
        with suppress(InputError):
            files.append(self._catalog.car_path(name))
        # A reload makes a new table of parts, and of tyres.
        version = (stamp_files(files), self._catalog.parts, self._catalog.tyres)
        if (name, surface) not in self._cars or self._cars[name, surface][0] != version:
            try:
                self._cars[name, surface] = version, resolve_car(self._catalog, name, surface)
            except InputError as error:
                self._cars[name, surface] = version, error
        return self._cars[name, surface][1]

    def car_names(self) -> list[str]:
        """Return the car ids in menu order: the default, other cars, hover craft, then broken ones."""

        def rank(name: str) -> tuple[bool, bool, bool]:
            spec = self.car(name)
            broken = isinstance(spec, InputError)
            return broken, isinstance(spec, CarSpec) and spec.is_hover, name != self._catalog.default_car

        return sorted(self._catalog.cars, key=rank)

    def loadable_cars(self) -> list[str]:
        """Return the ids of the cars that load without an error."""
        return [name for name in self.car_names() if isinstance(self.car(name), CarSpec)]

    def mixed_field(self, car: str) -> list[str]:
        """Return the ids of the rivals for `car` in a mixed race: hover craft if it is one, or else cars."""
        hovering = [name for name in self.loadable_cars() if self._hovers(name)]
        if self._hovers(car):
            return hovering or [car]
        return [name for name in self.loadable_cars() if name not in hovering]

    def _hovers(self, name: str) -> bool:
        spec = self.car(name)
        return isinstance(spec, CarSpec) and spec.is_hover

    def usable_car(self, name: str) -> str:
        """Return `name`, or the default car's id if that car is missing or broken."""
        return name if name and isinstance(self.car(name), CarSpec) else self._catalog.default_car
