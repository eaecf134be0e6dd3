"""The base class of game modes. A mode runs without a screen; `game/screens/mode_views.py` draws one."""

from typing import Literal, TypeAlias

from racer.api import RaceEvent
from racer.race.race import Race
from racer.race.rules import Rules
from racer.track.level import Level

HudStyle: TypeAlias = Literal["off", "race", "engineer"]


class GameMode:
    """A way to play: the rules of its races, who may enter them, and what is kept of them."""

    title = ""
    description = ""
    players = 1
    """The fewest that it takes. A mode for more than one takes up to four."""
    has_opponents = True
    """Its races have AI cars unless the player asks for none."""
    needs_route = True
    hud: HudStyle = "race"
    """The HUD that its races start with."""
    rewind_cost = ""
    """What a player gives up by rewinding, if anything."""
    allows_slow_motion = True
    repeatable = True
    """A race can be run again once it has been finished."""

    def rules(self, level: Level, laps: int | None = None) -> Rules:
        """The rules on a level, by default with the level's own number of laps."""
        return Rules(laps or level.file.laps)

    def after_step(self, race: Race, events: list[RaceEvent]) -> None:
        """Follow a tick that has been run and recorded."""

    def after_rewind(self, race: Race) -> None:
        """Follow the race back to an earlier tick. A rewound run sets no record and scores no points."""

    def invalidate(self, reason: str) -> None:
        """Keep no record of this race, because the player was helped in the way that `reason` names."""

    def waiting_for_field(self, race: Race) -> bool:
        """Whether the other cars must still finish before the race can be left."""
        return False
