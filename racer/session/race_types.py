"""The four built-in types of race. `--mode` chooses among these and the modes that plugins add."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from racer.catalog.catalog import Catalog
from racer.catalog.race_parts import race_part
from racer.files.errors import InputError
from racer.race.rules import FREE_DRIVE, Rules

if TYPE_CHECKING:
    from racer.track.level import Level


@dataclass(frozen=True, kw_only=True)
class RaceType:
    """A built-in type of race: its rules, and who may enter it."""

    id: str
    title: str
    description: str
    split_screen: bool = False
    """Whether the race is for two to four players, instead of one."""
    has_opponents: bool = True
    """Whether the race has AI cars by default."""
    has_finish: bool = True
    """Whether the race ends after some laps, which needs a level with a route."""
    has_jokers: bool = True
    """Whether cars must take the level's joker lap, if it has one."""

    def rules(self, level: "Level", laps: int | None = None) -> Rules:
        """Return the rules for a race on `level`. `laps` defaults to the level's own number."""
        if not self.has_finish:
            return FREE_DRIVE
        return Rules(laps or level.file.laps, jokers=self.has_jokers)


RACE = RaceType(
    id="race", title="Quick race", description="Any car on any level, against up to eleven rivals."
)
TRIAL = RaceType(
    id="trial",
    title="Time trial",
    description="Alone against the clock, for medals. Your best lap comes back as a ghost.",
    has_opponents=False,
    has_jokers=False,
)
SPLIT = RaceType(
    id="split",
    title="Split screen",
    description="Two to four players in one window, on one keyboard or with pads.",
    split_screen=True,
)
FREE = RaceType(
    id="free",
    title="Free drive",
    description="No countdown and no finish. The place to try a setup.",
    has_opponents=False,
    has_finish=False,
)
RACE_TYPES = {race_type.id: race_type for race_type in (RACE, TRIAL, SPLIT, FREE)}


def choose_mode(catalog: Catalog, choice: str) -> tuple[RaceType, str | None]:
    """Look up a `--mode` value, `ID[:PRESET]`, and return the race type and any plugin's mode.

    A built-in id gives its race type and None. A plugin's id gives `RACE` and the normalised `ID[:PRESET]`.
    """
    name, _, preset = choice.lower().partition(":")
    if race_type := RACE_TYPES.get(name.strip()):
        if preset.strip():
            raise InputError(f"the mode '{race_type.id}' has no presets")
        return race_type, None
    mode = race_part(catalog, "mode", choice, list(RACE_TYPES))
    return RACE, f"{mode.spec.id}:{mode.preset}" if mode.preset else mode.spec.id
