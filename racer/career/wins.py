"""Every medal and trophy that the player has won, in one form, and the liveries that they earn."""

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
"""Before it, holding the throttle against the walls won gold."""


class Win(NamedTuple):
    """One medal or trophy. liveries.toml lists the kinds."""

    kind: str
    subject: str
    """The id of the cup, the challenge or the level."""
    medal: str
    skill: str = ""


def lap_wins(records: Records) -> Iterator[Win]:
    """The wins in time trials. A win stays after its level or its car has been edited."""
    for record in records.stored:
        if record.handling >= FIRST_COUNTED_HANDLING and (medal := medal_for(record.time, record.par)):
            level = record.level.removesuffix(REVERSED_SUFFIX)
            kind = OPEN if record.car_class == OPEN else "trial" if level == record.level else "backwards"
            yield Win(kind, level.lower(), medal)


def cup_wins(championships: Championships, rallies: Rallies) -> Iterator[Win]:
    """The wins in championships and rallies, in any class."""
    for cup in cups():
        for kind, places in (
            *(("cup", championships.best(cup, c)) for c in CLASSES),
            ("rally", rallies.best(cup)),
        ):
            for skill, place in places.items():
                if medal := medal_for_place(place):
                    yield Win(kind, cup, medal, skill)


def score_wins(scores: ScoreRecords) -> Iterator[Win]:
    """The wins in scored modes, in either direction and any class."""
    for record in scores.stored:
        if record.medal in MEDALS:
            level = record.key.level.removesuffix(REVERSED_SUFFIX).lower()
            yield Win(record.key.mode.removeprefix(SHIPPED_PREFIX), level, record.medal)


def challenge_wins(progress: ChallengeProgress) -> Iterator[Win]:
    """The wins in challenges."""
    return (Win("challenge", key, medal) for key, medal in progress.medals.items())


def best_medal(wins: Iterable[Win], kinds: tuple[str, ...], subject: str, skill: str = "") -> str:
    """The best medal for one subject, or "" for none."""
    won = {win.medal for win in wins if win.kind in kinds and (win.subject, win.skill) == (subject, skill)}
    return next((medal for medal in MEDALS if medal in won), "")


class EarnedLivery(Schema):
    """A livery that wins earn."""

    name: Text
    needs: Text
    kind: Text
    medal: Text = "gold"
    count: int = 1
    skill: Text = ""
    paint: dict[str, str]

    def progress(self, wins: Iterable[Win]) -> int:
        """How many of the wins that it needs have been won."""
        good = (
            win
            for win in wins
            if medal_rank(win.medal) >= medal_rank(self.medal) and self.skill in ("", win.skill)
        )
        return min(self.count, len({win.subject for win in good if win.kind == self.kind}))


class _LiveriesFile(Schema):
    liveries: dict[str, EarnedLivery]


@cache
def liveries() -> dict[str, EarnedLivery]:
    """Every livery by id."""
    return TomlDocument.read(Path(__file__).with_name("liveries.toml")).parse(_LiveriesFile).liveries


def earned_liveries(wins: list[Win]) -> list[str]:
    """The ids of the liveries that have been earned."""
    return [name for name, livery in liveries().items() if livery.progress(wins) == livery.count]
