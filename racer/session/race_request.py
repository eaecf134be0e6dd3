"""A race as a user asks for it, by ids and paths. The command line, `racer.sim` and tests share it."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike, fspath

from racer.catalog.catalog import Catalog, defaults
from racer.files.toml_document import TomlDocument
from racer.session.race_config import RaceConfig
from racer.session.race_types import RACE, RaceType, choose_mode
from racer.track.level import Level
from racer.track.reversed_level import in_direction


@dataclass(frozen=True, kw_only=True)
class RaceRequest:
    """A user's choices for a race, before any id has been looked up. None chooses the game's default."""

    level: str | PathLike[str] | Level | None = None
    reverse: bool = False
    """Whether to race the level backwards."""
    car: str | PathLike[str] | None = None
    setups: Sequence[TomlDocument] = ()
    """The setups to apply to the player's car, in order."""
    mode: str | None = None
    """The id of a built-in race type, or a plugin's game mode as `ID[:PRESET]`."""
    driver: str | None = None
    """A plugin's driver for the player's car, as `ID[:PRESET]`."""
    laps: int | None = None
    opponents: int | None = None
    """The number of AI cars. The default is 0 if the race type has no opponents or the level has no route."""
    rivals: Sequence[str] = ()
    """The cars or variants that opponents drive. "all" stands for every car in the catalog."""
    skill: str | None = None
    """The name of the opponents' skill level."""
    other_players: Sequence[str] = ()
    """The cars of players 2 to 4.

    If this is empty in a split-screen race, there is one other player, with the same model of car as player
    1.
    """
    seed: int = 0

    def resolve(self, catalog: Catalog, reverse_key: str = "reverse") -> tuple[RaceType, RaceConfig]:
        """Look up the ids in `catalog`, and return the type and the configuration of the race.

        A bad choice raises `InputError`. If the level cannot be reversed, the error calls the `reverse`
        option by the name `reverse_key`.
        """
        level = self.level or catalog.default_level
        if not isinstance(level, Level):
            level = catalog.level(fspath(level))
        level = in_direction(level, self.reverse, reverse_key)
        race_type, plugin_mode = choose_mode(catalog, self.mode or RACE.id)
        car = fspath(self.car or catalog.default_car)
        opponents = self.opponents
        if opponents is None:
            opponents = defaults().opponents if race_type.has_opponents and level.route else 0
        other_players = self.other_players
        if race_type.split_screen and not other_players:
            other_players = [car]
        config = RaceConfig(
            catalog=catalog,
            level=level,
            car=car,
            rules=race_type.rules(level, self.laps),
            opponents=opponents,
            setups=self.setups,
            seed=self.seed,
            rivals=self._rival_cars(catalog),
            skill=self.skill or defaults().skill,
            other_players=other_players,
            driver=self.driver,
            mode=plugin_mode,
        )
        return race_type, config

    def _rival_cars(self, catalog: Catalog) -> list[str]:
        cars: list[str] = []
        for rival in self.rivals:
            if rival.lower() == "all":
                cars.extend(catalog.cars)
            else:
                cars.append(rival)
        return cars
