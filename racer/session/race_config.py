"""The configuration of a race. One configuration can start the race any number of times."""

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
from racer.race.moved_start import move_player_back
from racer.race.rules import Rules
from racer.race.teams import PLAYER_NAMES, YOU, team_name
from racer.session.race_session import RaceSession
from racer.session.regulations import Regulations
from racer.session.rivals import RivalCar, resolve_rival
from racer.track.level import Level
from racer.vehicle.car_spec import CarSpec, ConfiguredPart

MAX_OPPONENTS = 63


@dataclass(kw_only=True)
class RaceConfig:
    """A race's level, cars, rules and seed. The player starts last."""

    catalog: Catalog
    level: Level
    car: str
    rules: Rules
    opponents: int = 0
    setups: Sequence[TomlDocument] = field(default_factory=list)
    seed: int = 0
    rivals: Sequence[str] = ()
    """The cars or variants that the opponents drive, shared out among them in rotation.

    If this is empty, the opponents drive the same model as the player.
    """
    assists: str = field(default_factory=lambda: defaults().assists)
    """The name of the preset of driving assists for human players."""
    skill: str = field(default_factory=lambda: defaults().skill)
    other_players: Sequence[str] = ()
    """The cars of players 2 to 4. Each player starts just ahead of the previous player."""
    driver: str | None = None
    """A plugin's driver for the player's car, as `ID[:PRESET]`."""
    mode: str | None = None
    """A plugin's game mode, as `ID[:PRESET]`, or None.

    The mode may change the number of laps. If the mode fails, the race uses `rules` instead.
    """
    regulations: Regulations | None = None
    """What the player may change on the car, before and during the race. None allows any change."""
    paint: Mapping[str, str] = field(default_factory=dict)
    """The player's livery: values that replace fields of the car's `look`, by field name."""
    fixed_setups: Sequence[TomlDocument] = ()
    """Setups that are always applied to the player's car, before those in `setups`.

    The player cannot remove them. `regulations` treats the car with these setups as the stock car.
    """
    rival_setups: Sequence[TomlDocument] = ()
    """One setup for each opponent, indexed by the opponent's number. If empty, opponents drive stock cars."""
    start_speed: float = 0.0
    """Speed of the player's car at the start, in m/s."""
    run_up_m: float = 0.0
    """How far behind its grid slot the player's car starts, in metres along the route."""

    def own_spec(self, setups: Sequence[TomlDocument] = ()) -> CarSpec:
        """Return the spec of the player's car, with `fixed_setups` and then `setups` applied."""
        return resolve_car(self.catalog, self.car, self.level.main_surface, [*self.fixed_setups, *setups])

    def race_parts(self) -> dict[str, ConfiguredPart]:
        """Return the chosen plugin driver and game mode, under the keys `driver` and `mode`.

        A key is absent if none was chosen. Parameter values from the setups are applied to both.
        """
        chosen = {"driver": self.driver, "mode": self.mode}
        return resolve_race_parts(self.catalog, chosen, [*self.fixed_setups, *self.setups])

    def mode_runner(self, car: CarSpec | None = None) -> ModeRunner | None:
        """Return a runner for the plugin's mode, not yet attached to a race, or None if there is no mode.

        `car` is the player's car.
        """
        if not self.mode:
            return None
        mode = self.race_parts()["mode"]
        car_count = self.opponents + 1 + len(self.other_players)
        return ModeRunner(mode, self.level, self.rules, car_count, car, self.seed)

    def mode_rules(self) -> ModeRules | None:
        """Return the rules that the plugin's mode would set, or None if there is no mode or it fails."""
        runner = self.mode_runner()
        return runner.mode_rules if runner else None

    @property
    def allows_opponents(self) -> bool:
        """Whether the race may have AI cars. Only a plugin's mode can forbid them."""
        rules = self.mode_rules()
        return rules is None or rules.opponents

    def _grid(self) -> list[int]:
        """Return the opponents' numbers in starting order, from the front of the grid.

        The order is shuffled so that there is overtaking.
        """
        return Random(f"{self.seed} {self.level.id}").sample(range(self.opponents), self.opponents)

    def rival_cars(self) -> list[RivalCar]:
        """Return the cars that are shared out among the opponents, read again from their files."""
        surface = self.level.main_surface
        if self.rival_setups:
            setups = self.rival_setups
            return [RivalCar(resolve_car(self.catalog, self.car, surface, [setup])) for setup in setups]
        if self.rivals:
            return [resolve_rival(self.catalog, text, self.car, surface) for text in self.rivals]
        return [RivalCar(resolve_car(self.catalog, self.car, surface))]

    def other_entries(self) -> list[Entry]:
        """Return the entry of every car except player 1's, in order from the front of the grid."""
        rivals = self.rival_cars()
        entries = []
        for number in self._grid():
            rival = rivals[number % len(rivals)]
            entries.append(Entry(team_name(number), rival.spec, variant=rival.variant))
        for number in range(len(self.other_players), 0, -1):
            spec = resolve_car(self.catalog, self.other_players[number - 1], self.level.main_surface)
            entries.append(Entry(PLAYER_NAMES[number], spec, player=True))
        return entries

    def start(self, *players: Driver) -> RaceSession:
        """Start the race, and return its session.

        `players` are the drivers of the players' cars, starting with player 1. If omitted, autopilots drive.
        """
        own_spec = self.own_spec(self.setups)
        if self.regulations:
            self.regulations.enforce(self.own_spec(), own_spec)
        entries = self.other_entries()
        # The opponents' ranking depends only on the seed, so it stays the same throughout a championship.
        ranks = Random(self.seed).sample(range(self.opponents), self.opponents)
        drivers: list[Driver] = []
        for number in self._grid():
            skill = skill_of(self.skill, ranks[number], self.opponents)
            drivers.append(AiDriver(skill, f"{self.seed} {number}", rival=True))
        for number in range(len(self.other_players), 0, -1):
            drivers.append(players[number] if players else AiDriver(seed=-self.seed - number))
        own_name = PLAYER_NAMES[0] if self.other_players else YOU
        entries.append(Entry(own_name, own_spec, True, self.paint))
        drivers.append(players[0] if players else AiDriver(seed=self.seed))
        session = RaceSession.of(self.level, entries, drivers, self.rules, self.seed, self.race_parts())
        if self.run_up_m:
            move_player_back(session.race, self.run_up_m)
        if self.start_speed:
            car = session.race.player.vehicle
            car.place(car.x, car.y, car.heading, self.start_speed)
        session.hooks = self.catalog.hooks
        for fault in self.catalog.faults:
            session.race.report(fault)
        return session
