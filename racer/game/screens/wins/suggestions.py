"""Suggestions of what to try next: for each kind of event, the first one with the lowest medal."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from racer.career.championship import cups
from racer.career.wins import Win, best_medal
from racer.catalog.catalog import defaults
from racer.catalog.shipped_ids import SHIPPED_PREFIX
from racer.challenges.challenge import Challenge
from racer.game.app import App
from racer.game.screens.challenges.list_page import ChallengeList
from racer.game.screens.cups.cup_list import CupList
from racer.game.screens.last_race import last_config
from racer.game.screens.race_setup import RaceSetup
from racer.game.ui.menu import MenuItem
from racer.race.ai.difficulty_levels import SKILLS
from racer.session.medal_order import medal_rank, next_medal
from racer.session.race_types import RACE, TRIAL, RaceType
from racer.track.level import Level
from racer.track.reversed_level import in_direction
from racer.track.reversibility import why_not_reversible

T = TypeVar("T")


def _least_won(events: Sequence[T], medal_of: Callable[[T], str]) -> tuple[T, str] | None:
    """Return the event in which the player holds the lowest medal, and the next medal to win there.

    `medal_of` gives the medal held in an event, and the first event wins a tie. Return None if there are no
    events, or if every event already has gold.
    """
    least = min(events, key=lambda event: medal_rank(medal_of(event)), default=None)
    if least is None:
        return None
    wanted = next_medal(medal_of(least))
    return (least, wanted) if wanted else None


def _first_unwon_cup(wins: list[Win]) -> tuple[str, str] | None:
    """Return (rival skill, cup id) for the first cup in which the player has not won gold.

    Every cup is checked at the easiest skill before the next skill is tried. Gold against harder rivals
    counts for the easier ones too. Return None if all have gold.
    """
    skills = list(SKILLS)
    for index, skill in enumerate(skills):
        for cup in cups():
            if all(best_medal(wins, ("cup", "rally"), cup, each) != "gold" for each in skills[index:]):
                return skill, cup
    return None


def _cup_item(app: App, wins: list[Win]) -> MenuItem | None:
    found = _first_unwon_cup(wins)
    if not found:
        return None
    skill, cup = found

    def enter() -> None:
        app.change_settings(last=app.settings.last.changed(skill=skill))
        page = CupList(app)
        app.open(page)
        page.open_cup(cup)

    return MenuItem(cups()[cup].name, enter, "Cup", help=f"Win it against {skill} rivals.")


def _challenge_item(app: App, wins: list[Win], challenges: Sequence[Challenge]) -> MenuItem | None:
    found = _least_won(challenges, lambda each: best_medal(wins, ("challenge",), each.key))
    if not found:
        return None
    challenge, medal = found

    def enter() -> None:
        page = ChallengeList(app)
        app.open(page)
        page.play(challenge)

    return MenuItem(challenge.name, enter, "Challenge", help=f"Solve it for {medal}.")


def _open_race(app: App, race_type: RaceType, level: Level, plugin_mode: str | None = None) -> None:
    config = replace(last_config(app, race_type), level=level, rules=race_type.rules(level), mode=plugin_mode)
    app.open(RaceSetup(app, race_type, config))


def _least_won_level(wins: list[Win], kind: str, levels: Sequence[Level]) -> tuple[Level, str] | None:
    return _least_won(levels, lambda level: best_medal(wins, (kind,), level.id.lower()))


def _trial_item(app: App, wins: list[Win], levels: Sequence[Level]) -> MenuItem | None:
    found = _least_won_level(wins, "trial", levels)
    backwards = found is None
    if backwards:
        reversible = [level for level in levels if not why_not_reversible(level)]
        found = _least_won_level(wins, "backwards", reversible)
    if not found:
        return None
    level, medal = found
    course = in_direction(level, backwards)
    help = f"Set a lap for {medal}."
    return MenuItem(course.name, lambda: _open_race(app, TRIAL, course), "Time trial", help=help)


def _scored_item(app: App, wins: list[Win], levels: Sequence[Level]) -> MenuItem | None:
    mode = defaults().scored_mode
    found = _least_won_level(wins, mode, levels)
    if not found:
        return None
    level, medal = found
    # A user's own part may have taken the id.
    name = SHIPPED_PREFIX + mode if SHIPPED_PREFIX + mode in app.catalog.parts else mode
    help = f"Score enough for {medal}."
    return MenuItem(level.name, lambda: _open_race(app, RACE, level, name), mode.capitalize(), help=help)


def suggestions(
    app: App, wins: list[Win], levels: Sequence[Level], challenges: Sequence[Challenge]
) -> list[MenuItem]:
    """Return a menu item for each kind of event in which the player has something left to win."""
    found = (
        _cup_item(app, wins),
        _challenge_item(app, wins, challenges),
        _trial_item(app, wins, levels),
        _scored_item(app, wins, levels),
    )
    return [item for item in found if item]
