"""Suggestions of what to try next: in each kind of event, the first that has the least medal."""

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
from racer.game.screens.race_setup import RaceSetup, last_config
from racer.game.ui.menu import MenuItem
from racer.race.ai.difficulty_levels import SKILLS
from racer.session.medal_order import medal_rank, next_medal
from racer.session.race_types import RACE, TRIAL, RaceType
from racer.track.level import Level
from racer.track.reversed_level import in_direction, why_not_reversible

T = TypeVar("T")


def _least_won(events: Sequence[T], medal_of: Callable[[T], str]) -> tuple[T, str] | None:
    """The first event with the least medal, and the next medal up. With gold in all there is none."""
    least = min(events, key=lambda event: medal_rank(medal_of(event)), default=None)
    return (least, wanted) if least is not None and (wanted := next_medal(medal_of(least))) else None


def _cup(app: App, wins: list[Win]) -> MenuItem | None:
    unwon = (
        (s, cup) for s in SKILLS for cup in cups() if best_medal(wins, ("cup", "rally"), cup, s) != "gold"
    )
    skill, cup = next(unwon, ("", ""))
    if not cup:
        return None

    def enter() -> None:
        app.change_settings(last=app.settings.last.model_dump() | {"skill": skill})
        app.open(page := CupList(app))
        page.open_cup(cup)

    return MenuItem(cups()[cup].name, enter, "Cup", help=f"Win it against {skill} rivals.")


def _challenge(app: App, wins: list[Win], challenges: Sequence[Challenge]) -> MenuItem | None:
    if not (found := _least_won(challenges, lambda each: best_medal(wins, ("challenge",), each.key))):
        return None
    challenge, medal = found

    def enter() -> None:
        app.open(page := ChallengeList(app))
        page.play(challenge)

    return MenuItem(challenge.name, enter, "Challenge", help=f"Solve it for {medal}.")


def _open_race(app: App, race_type: RaceType, level: Level, plugin_mode: str | None = None) -> None:
    config = replace(last_config(app, race_type), level=level, rules=race_type.rules(level), mode=plugin_mode)
    app.open(RaceSetup(app, race_type, config))


def _trial(app: App, wins: list[Win], levels: Sequence[Level]) -> MenuItem | None:
    kind, found = "trial", _least_won(levels, lambda level: best_medal(wins, ("trial",), level.id.lower()))
    if not found:
        back = [level for level in levels if not why_not_reversible(level)]
        kind, found = (
            "backwards",
            _least_won(back, lambda level: best_medal(wins, ("backwards",), level.id.lower())),
        )
    if not found:
        return None
    course, help = in_direction(found[0], kind == "backwards"), f"Set a lap for {found[1]}."
    return MenuItem(course.name, lambda: _open_race(app, TRIAL, course), "Time trial", help=help)


def _scored(app: App, wins: list[Win], levels: Sequence[Level]) -> MenuItem | None:
    mode = defaults().scored_mode
    if not (found := _least_won(levels, lambda level: best_medal(wins, (mode,), level.id.lower()))):
        return None
    level, medal = found
    # A user's own part may have taken the id.
    name = SHIPPED_PREFIX + mode if SHIPPED_PREFIX + mode in app.catalog.parts else mode
    help = f"Score enough for {medal}."
    return MenuItem(level.name, lambda: _open_race(app, RACE, level, name), mode.capitalize(), help=help)


def suggestions(
    app: App, wins: list[Win], levels: Sequence[Level], challenges: Sequence[Challenge]
) -> list[MenuItem]:
    """An item for each kind of event in which something is left to win."""
    found = (
        _cup(app, wins),
        _challenge(app, wins, challenges),
        _trial(app, wins, levels),
        _scored(app, wins, levels),
    )
    return [item for item in found if item]
