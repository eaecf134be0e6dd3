"""The player's medals and trophies as `Win` values, and the liveries that those wins unlock."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from racer.career.challenge_progress import ChallengeProgress
from racer.career.championship import Championships, cups
from racer.career.medals import medal_for, medal_for_place
from racer.career.rally import Rallies
from racer.career.records import REVERSED_SUFFIX, Records
from racer.career.score_records import ScoreRecords
from racer.catalog.shipped_ids import SHIPPED_PREFIX
from racer.files.schema import Schema, Text
from racer.files.toml_document import TomlDocument
from racer.session.medal_order import MEDALS, medal_rank
from racer.session.regulations import CLASSES, OPEN

FIRST_COUNTED_HANDLING = 2
"""The first handling version whose lap records count as wins.

In earlier versions, holding the throttle down while scraping along the walls was enough to win gold.
"""


class Win(NamedTuple):
    """One medal or trophy that the player has won.

    `kind` is the type of event, such as "trial", "cup" or "challenge". `liveries.toml` lists the kinds.
    """

    kind: str
    subject: str
    """The id of the cup, challenge or level in which the medal was won."""
    medal: str
    skill: str = ""


def lap_wins(records: Records) -> Iterator[Win]:
    """Yield the wins in time trials. A win still counts after its level or its car has been edited."""
    for record in records.stored:
        medal = medal_for(record.time, record.par)
        if not medal or record.handling < FIRST_COUNTED_HANDLING:
            continue
        kind: str
        if record.car_class == OPEN:
            kind = OPEN
        elif record.level.endswith(REVERSED_SUFFIX):
            kind = "backwards"
        else:
            kind = "trial"
        yield Win(kind, record.level.removesuffix(REVERSED_SUFFIX).lower(), medal)


def cup_wins(championships: Championships, rallies: Rallies) -> Iterator[Win]:
    """Yield the wins in championships and rallies, in any class."""
    for cup in cups():
        best_places = [("cup", championships.best(cup, car_class)) for car_class in CLASSES]
        best_places.append(("rally", rallies.best(cup)))
        for kind, places in best_places:
            for skill, place in places.items():
                if medal := medal_for_place(place):
                    yield Win(kind, cup, medal, skill)


def score_wins(scores: ScoreRecords) -> Iterator[Win]:
    """Yield the medals won in scored modes, whatever the car class or the direction of the level."""
    for record in scores.stored:
        if record.medal in MEDALS:
            level = record.key.level.removesuffix(REVERSED_SUFFIX).lower()
            yield Win(record.key.mode.removeprefix(SHIPPED_PREFIX), level, record.medal)


def challenge_wins(progress: ChallengeProgress) -> Iterator[Win]:
    """Yield the wins in challenges."""
    return (Win("challenge", key, medal) for key, medal in progress.medals.items())


def best_medal(wins: Iterable[Win], kinds: tuple[str, ...], subject: str, skill: str = "") -> str:
    """Return the best medal among the `wins` that match `subject`, `skill` and one of `kinds`, or ""."""
    won = {win.medal for win in wins if win.kind in kinds and (win.subject, win.skill) == (subject, skill)}
    return next((medal for medal in MEDALS if medal in won), "")


class EarnedLivery(Schema):
    """A livery that the player unlocks with `count` wins of one `kind`, each with `medal` or better."""

    name: Text
    needs: Text
    kind: Text
    medal: Text = "gold"
    count: int = 1
    skill: Text = ""
    paint: dict[str, str]

    def progress(self, wins: Iterable[Win]) -> int:
        """Return how many of `wins` count towards unlocking this livery, at most `count`.

        Several wins in the same cup, challenge or level count as one.
        """
        subjects = {win.subject for win in wins if self._accepts(win)}
        return min(self.count, len(subjects))

    def _accepts(self, win: Win) -> bool:
        if self.skill and win.skill != self.skill:
            return False
        return win.kind == self.kind and medal_rank(win.medal) >= medal_rank(self.medal)


class _LiveriesFile(Schema):
    liveries: dict[str, EarnedLivery]


@cache
def liveries() -> dict[str, EarnedLivery]:
    """Return every livery that can be unlocked, by id."""
    return TomlDocument.read(Path(__file__).with_name("liveries.toml")).parse(_LiveriesFile).liveries


def earned_liveries(wins: list[Win]) -> list[str]:
    """Return the ids of the liveries that `wins` unlock."""
    return [name for name, livery in liveries().items() if livery.progress(wins) == livery.count]
