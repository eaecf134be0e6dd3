"""The configuration of a race, from which it can be started any number of times."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from racer.api import ModeRules
from racer.catalog.catalog import Catalog, defaults
from racer.catalog.race_parts import resolve_race_parts
from racer.catalog.resolve_car import resolve_car
from racer.files.toml_document import TomlDocument
from racer.race.ai.difficulty_levels import skill_of
from racer.race.ai.driver import AiDriver
from racer.race.competitor import Entry
from racer.race.driver_interface import Driver
from racer.race.mode_runner import ModeRunner
from racer.race.rules import Rules
from racer.race.teams import PLAYER_NAMES, YOU, team_name
from racer.session.race_session import RaceSession
from racer.session.regulations import Regulations
from racer.track.level import Level
from racer.vehicle.car_spec import CarSpec, ConfiguredPart

MAX_OPPONENTS = 63


@dataclass(kw_only=True)
class RaceConfig:
    """A race's level, cars, rules and seed. The player starts last, behind stock cars."""

    catalog: Catalog
    level: Level
    car: str
    rules: Rules
    opponents: int = 0
    setups: Sequence[TomlDocument] = field(default_factory=list)
    seed: int = 0
    rivals: Sequence[str] = ()
    """The opponents' cars, dealt out in turn. With none, they have the player's."""
    assists: str = field(default_factory=lambda: defaults().assists)
    """The preset for a person's controls."""
    skill: str = field(default_factory=lambda: defaults().skill)
    other_players: Sequence[str] = ()
    """The cars of players 2 to 4. Each starts just ahead of the player before."""
    driver: str | None = None
    """A plugin's driver for the player's car, as `ID[:PRESET]`."""
    mode: str | None = None
    """A plugin's game mode, likewise. It is offered the laps of `rules`, which hold if it fails."""
    regulations: Regulations | None = None
    """What the player may change on the car, before the start and during the race. With none, anything."""
    paint: Mapping[str, str] = field(default_factory=dict)
    """The player's livery, as in `Entry`."""
    fixed_setups: Sequence[TomlDocument] = ()
    """Setups under the others that the player cannot take off. The regulations count changes from them."""
    rival_setups: Sequence[TomlDocument] = ()
    """A setup for each opponent, by its number. With none, their cars are stock."""
    start_speed: float = 0.0
    """m/s at which the player's car is rolling at the start."""

    def own_spec(self, setups: Sequence[TomlDocument] = ()) -> CarSpec:
        """The player's car with these setups, or stock with none."""
        return resolve_car(self.catalog, self.car, self.level.main_surface, [*self.fixed_setups, *setups])

    def race_parts(self) -> dict[str, ConfiguredPart]:
        """The driver and the mode by slot, with the values that the setups give them."""
        chosen = {"driver": self.driver, "mode": self.mode}
        return resolve_race_parts(self.catalog, chosen, [*self.fixed_setups, *self.setups])

    def mode_runner(self, car: CarSpec | None = None) -> ModeRunner | None:
        """The plugin's mode, if there is one, for the player's `car` and with no race yet."""
        if not self.mode:
            return None
        mode, cars = self.race_parts()["mode"], self.opponents + 1 + len(self.other_players)
        return ModeRunner(mode, self.level, self.rules, cars, car, self.seed)

    def mode_rules(self) -> ModeRules | None:
        """The rules that the plugin's mode would set, if there is one and it works."""
        runner = self.mode_runner()
        return runner.mode_rules if runner else None

    @property
    def allows_opponents(self) -> bool:
        """Whether the plugin's mode, if there is one, has AI cars."""
        rules = self.mode_rules()
        return rules is None or rules.opponents

    def _grid(self) -> list[int]:
        """The opponents' numbers from the front. The quickest do not all start there, so there is passing."""
        return Random(f"{self.seed} {self.level.id}").sample(range(self.opponents), self.opponents)

    def other_specs(self) -> list[CarSpec]:
        """Every car but the player's, from the front of the grid."""
        surface = self.level.main_surface
        stock = [resolve_car(self.catalog, car, surface) for car in self.rivals or [self.car]]
        stock = [resolve_car(self.catalog, self.car, surface, [own]) for own in self.rival_setups] or stock
        players = [resolve_car(self.catalog, car, surface) for car in reversed(self.other_players)]
        return [stock[number % len(stock)] for number in self._grid()] + players

    def start(self, *players: Driver) -> RaceSession:
        """A new session. `players` are their drivers, the first player's first; by default, autopilots."""
        own = self.own_spec(self.setups)
        if self.regulations:
            self.regulations.enforce(self.own_spec(), own)
        specs = self.other_specs()
        # Who is quick depends on the seed alone, so it holds through a championship.
        ranks = Random(self.seed).sample(range(self.opponents), self.opponents)
        entries, drivers = list[Entry](), list[Driver]()
        for number, spec in zip(self._grid(), specs, strict=False):
            entries.append(Entry(team_name(number), spec))
            skill = skill_of(self.skill, ranks[number], self.opponents)
            drivers.append(AiDriver(skill, f"{self.seed} {number}", rival=True))
        for number in range(len(self.other_players), 0, -1):
            entries.append(Entry(PLAYER_NAMES[number], specs[-number], player=True))
            drivers.append(players[number] if players else AiDriver(seed=-self.seed - number))
        entries.append(Entry(PLAYER_NAMES[0] if self.other_players else YOU, own, True, self.paint))
        drivers.append(players[0] if players else AiDriver(seed=self.seed))
        session = RaceSession.of(self.level, entries, drivers, self.rules, self.seed, self.race_parts())
        if self.start_speed:
            car = session.race.player.vehicle
            car.place(car.x, car.y, car.heading, self.start_speed)
        session.hooks = self.catalog.hooks
        for fault in self.catalog.faults:
            session.race.report(fault)
        return session
