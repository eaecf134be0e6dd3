"""Everything that was asked of a race, from which it can be started any number of times."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from random import Random

from racer.catalog.assembly import assemble
from racer.catalog.catalog import Catalog, defaults
from racer.files.document import Document
from racer.race.ai import AiDriver
from racer.race.assists import presets
from racer.race.driver import Driver
from racer.race.race import Race
from racer.race.racer import Entry
from racer.race.rules import FREE_DRIVE, Rules
from racer.track.level import Level
from racer.vehicle.build import Build

MAX_OPPONENTS = 63
SKILLS = (0.97, 0.8)
"""Of the quickest opponent, and of the slowest."""
_TEAMS = (
    "Comet", "Badger", "Tundra", "Viper", "Magpie", "Ember", "Glacier", "Bison", "Sirocco", "Lynx", "Quartz",
)  # fmt: skip


@dataclass
class RacePlan:
    """The player starts last, behind opponents whose cars are as they left the factory."""

    catalog: Catalog
    level: Level
    car: str
    rules: Rules
    opponents: int = 0
    setups: Sequence[Document] = field(default_factory=list)
    seed: int = 0
    rivals: Sequence[str] = ()
    """The opponents' cars, dealt out in turn. With none, they have the player's."""
    assists: str = field(default_factory=lambda: defaults().assists)
    """The preset for a person's controls."""

    def with_next_car(self, step: int) -> "RacePlan":
        """The plan with the car `step` places along the catalog, as it left the factory."""
        return replace(self, car=_along(list(self.catalog.cars), self.car.lower(), step), setups=[])

    def with_next_level(self, step: int) -> "RacePlan":
        """The plan on the level `step` places along the catalog, over that level's own number of laps."""
        level = self.catalog.level(_along(list(self.catalog.levels), self.level.id.lower(), step))
        laps = None if self.rules.laps is None else level.file.laps
        return replace(self, level=level, rules=replace(self.rules, laps=laps))

    def with_next_assists(self, step: int) -> "RacePlan":
        """The plan with the preset `step` places along."""
        return replace(self, assists=_along(list(presets()), self.assists, step))

    def with_other_mode(self) -> "RacePlan":
        """Free driving alone in place of a race, or a race in place of free driving."""
        if self.rules.laps is None:
            return replace(self, rules=Rules(self.level.file.laps), opponents=defaults().opponents)
        return replace(self, rules=FREE_DRIVE, opponents=0)

    def rival_builds(self) -> list[Build]:
        """Each opponent's car."""
        stock = [assemble(self.catalog, car, self.level.main_surface) for car in self.rivals or [self.car]]
        return [stock[slot % len(stock)] for slot in range(self.opponents)]

    def start(self, driver: Driver | None = None) -> Race:
        """A new race. With no `driver`, the player's car is on autopilot."""
        surface = self.level.main_surface
        own = assemble(self.catalog, self.car, surface, self.setups)
        builds = self.rival_builds()
        # The quickest opponents do not all start in front, so there is passing to see.
        ranks = Random(self.seed).sample(range(self.opponents), self.opponents)
        entries = []
        for slot, rank in enumerate(ranks):
            skill = SKILLS[0] + (SKILLS[1] - SKILLS[0]) * rank / max(1, self.opponents - 1)
            team, number = _TEAMS[slot % len(_TEAMS)], slot // len(_TEAMS)
            name = f"{team} {number + 1}" if number else team
            entries.append(Entry(name, builds[slot], AiDriver(skill, f"{self.seed} {slot}")))
        entries.append(Entry("You", own, driver or AiDriver(seed=self.seed), player=True))
        race = Race(self.level, entries, self.rules, self.seed)
        for fault in self.catalog.faults:
            race.report(fault)
        race.listeners.append(
            lambda event: self.catalog.hooks.notify("racer_race_event", race.report, event=event)
        )
        return race


def _along(names: list[str], name: str, step: int) -> str:
    return names[(names.index(name) + step) % len(names) if name in names else 0]
