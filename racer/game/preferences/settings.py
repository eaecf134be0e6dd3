"""The schema of settings.toml. docs/reference/settings.md describes each key."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from racer.catalog.catalog import defaults
from racer.files.schema import Lowered, Schema, Text, Whole
from racer.game.preferences.bindings import ACTIONS, Bindings
from racer.game.preferences.control_names import KEYS, PAD_CONTROLS
from racer.game.preferences.wheel_setup import WheelSetup
from racer.race.ai.difficulty_levels import SKILLS
from racer.race.assists import presets
from racer.race.teams import MAX_PLAYERS
from racer.track.surfaces import one_of

MAX_OPPONENTS = 11
MAX_WHEELS = 8
WINDOWS = ("960x540", "1280x720", "1600x900", "1920x1080", "2560x1440")


def _one_of(kind: str, known: Callable[[], Iterable[str]]) -> AfterValidator:
    return AfterValidator(lambda name: one_of(kind, name, list(known())))


ActionName = Annotated[str, _one_of("action", lambda: ACTIONS)]
KeyName = Annotated[str, _one_of("key", lambda: ["", *KEYS.values()])]
KeyList = Annotated[
    list[KeyName],
    Field(max_length=MAX_PLAYERS),
    BeforeValidator(lambda keys: [keys] if isinstance(keys, str) else keys),
]


class LastRace(Schema):
    """The player's last choices in the race menus.

    If the saved car or level is missing, the menus use the default one.
    """

    car: Text = ""
    second_car: Text = ""
    third_car: Text = ""
    fourth_car: Text = ""
    players: Whole = Field(2, ge=2, le=MAX_PLAYERS)
    """Number of players in split screen."""
    level: Text = ""
    reverse: bool = False
    opponents: Whole = Field(defaults().opponents, ge=0, le=MAX_OPPONENTS)
    skill: Annotated[str, _one_of("skill", lambda: SKILLS)] = defaults().menu_skill
    mixed: bool = False

    def or_first_race(self) -> "LastRace":
        """Return these choices, or those of a new player's first race if nothing has been chosen yet."""
        if self != LastRace():
            return self
        return LastRace(level=defaults().first_level, skill=defaults().first_skill)

    def changed(self, **chosen: object) -> dict[str, object]:
        """Return the values to store after the player has made the `chosen` choices."""
        return self.or_first_race().model_dump() | chosen


class OverlaySettings(Schema):
    """How the player last left one overlay: whether it was on, and the choice for each of its options."""

    shown: bool
    options: dict[str, str] = Field({})


class Settings(Schema):
    """The player's settings. Only values that differ from these defaults are saved."""

    fullscreen: bool = False
    window: Annotated[str, _one_of("window", lambda: WINDOWS)] = "1280x720"
    camera: Annotated[Literal["north", "heading"], Lowered] = "north"
    zoom: Whole = Field(100, ge=70, le=130)
    effects: Annotated[Literal["auto", "high", "medium", "low"], Lowered] = "auto"
    shake: bool = True
    flashes: bool = True
    drivetrain_panel: bool = True
    pace_notes: bool = True
    braking_line: bool = False
    """It is turned on, and saved, for a player who has no settings file yet."""
    units: Annotated[Literal["km/h", "mph"], Lowered] = "km/h"
    volume: Whole = Field(80, ge=0, le=100)
    engine_volume: Whole = Field(100, ge=0, le=100)
    co_driver_volume: Whole = Field(80, ge=0, le=100)
    music_volume: Whole = Field(90, ge=0, le=100)
    assists: Annotated[str, _one_of("assists", presets)] = defaults().assists
    rumble: Whole = Field(100, ge=0, le=100)
    bluetooth_rumble: bool = False
    stick_dead_zone: Whole = Field(12, ge=0, le=50)
    trigger_dead_zone: Whole = Field(4, ge=0, le=50)
    offer_lesson: bool = True
    livery: Text = ""
    keys: dict[ActionName, KeyList] = Field({})
    pad: dict[ActionName, Annotated[str, _one_of("pad control", lambda: ["", *PAD_CONTROLS])]] = Field({})
    wheels: list[WheelSetup] = Field([], max_length=MAX_WHEELS)
    ignored_joysticks: list[Text] = Field([])
    last: LastRace = LastRace()
    overlays: dict[str, OverlaySettings] = Field({})
    garage_tab: Text = ""

    @cached_property
    def bindings(self) -> Bindings:
        """The controls for every action: the defaults with the player's changes applied."""
        return Bindings(self.keys, self.pad)

    @property
    def window_size(self) -> tuple[int, int]:
        """The window's width and height in pixels."""
        width, _, height = self.window.partition("x")
        return int(width), int(height)

    def changed(self, **changes: object) -> "Settings":
        """Return a validated copy of the settings with the given values changed."""
        return Settings.model_validate(self.model_dump() | changes)

    def merged(self, before: "Settings", after: "Settings") -> "Settings":
        """Return a copy of these settings with the differences between `before` and `after` applied.

        Other values are kept, because a second running game may have changed them since `before` was read.
        """
        old = before.model_dump()
        new = after.model_dump()
        values = {key: _merged(value, old[key], new[key]) for key, value in self.model_dump().items()}
        values["wheels"] = values["wheels"][-MAX_WHEELS:]
        return Settings.model_validate(values)


def _merged(stored: Any, before: Any, after: Any) -> Any:
    """Return `stored` with the change from `before` to `after` applied. Dicts and lists merge by entry."""
    if before == after:
        return stored
    if stored != before and isinstance(stored, dict):
        kept = {key: value for key, value in stored.items() if key in after or key not in before}
        return kept | {key: value for key, value in after.items() if before.get(key) != value}
    if stored != before and isinstance(stored, list):
        kept_items = [item for item in stored if item in after or item not in before]
        return kept_items + [item for item in after if item not in before and item not in stored]
    return after
