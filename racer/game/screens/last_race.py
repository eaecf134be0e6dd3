"""Turns the choices stored in the settings into a race, and a race into stored choices."""

from racer.catalog.catalog import defaults
from racer.game.app import App
from racer.game.preferences.settings import MAX_OPPONENTS
from racer.session.race_config import RaceConfig
from racer.session.race_types import RACE, RaceType
from racer.track.reversed_level import in_direction
from racer.track.reversibility import why_not_reversible

OTHER_CAR_KEYS = ("second_car", "third_car", "fourth_car")
"""Names of the settings that store the cars of players 2 to 4."""


def last_config(app: App, race_type: RaceType) -> RaceConfig:
    """Return the config of the race that the player last chose, with defaults for a missing car or level.

    A new player's quick race is the first race, which stays short until its level or skill is changed.
    """
    last = app.settings.last.or_first_race() if race_type is RACE else app.settings.last
    catalog_cache = app.catalog_cache
    level = catalog_cache.usable_level(last.level)
    if level.route is None and race_type.has_finish:
        level = catalog_cache.usable_level(app.catalog.default_level)
    has_first_choices = level.id == defaults().first_level and last.skill == defaults().first_skill
    is_first_race = race_type is RACE and has_first_choices
    car = catalog_cache.usable_car(last.car)
    others = []
    if race_type.split_screen:
        others = [getattr(last, key) for key in OTHER_CAR_KEYS[: last.players - 1]]
    return RaceConfig(
        catalog=app.catalog,
        level=in_direction(level, last.reverse and not why_not_reversible(level)),
        car=car,
        rules=race_type.rules(level, defaults().first_laps if is_first_race else None),
        opponents=min(last.opponents, MAX_OPPONENTS - len(others)) if race_type.has_opponents else 0,
        rivals=catalog_cache.mixed_field(car) if last.mixed else (),
        skill=last.skill,
        other_players=[catalog_cache.usable_car(other) for other in others],
    )


def remember_choices(app: App, race_type: RaceType, config: RaceConfig) -> None:
    """Save the choices of a race that is starting in the settings."""
    chosen: dict[str, object] = {
        "car": config.car,
        "level": config.level.id,
        "reverse": config.level.is_reversed,
    }
    if race_type.has_opponents:
        chosen |= {
            "opponents": min(config.opponents, MAX_OPPONENTS),
            "skill": config.skill,
            "mixed": bool(config.rivals),
        }
    if others := config.other_players:
        chosen["players"] = 1 + len(others)
        chosen.update(zip(OTHER_CAR_KEYS, others, strict=False))
    app.change_settings(last=app.settings.last.changed(**chosen))
