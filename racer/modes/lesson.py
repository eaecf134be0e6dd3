"""The driving lesson: a short stage with one thing to try in each section."""

from functools import cache
from pathlib import Path

from racer.api import RaceEvent
from racer.catalog.catalog import Catalog
from racer.files.schema import Schema, Text
from racer.files.toml_document import TomlDocument
from racer.race.race import Race
from racer.race.rules import Rules
from racer.replay.race_source import SAMPLE_S, SAMPLE_TICKS
from racer.session.observer import GameMode
from racer.session.race_config import RaceConfig
from racer.track.level import Level

_HERE = Path(__file__).parents[1] / "game" / "activities"


class LessonStep(Schema):
    """One thing to try. lesson_steps.toml describes the keys."""

    title: Text
    text: Text
    until_m: float
    hold: dict[str, list[float]]
    seconds: float
    advice: Text


class _LessonFile(Schema):
    steps: list[LessonStep]


@cache
def lesson_steps() -> list[LessonStep]:
    """The steps, in order."""
    return TomlDocument.read(_HERE / "lesson_steps.toml").parse(_LessonFile).steps


class Lesson(GameMode):
    """The lesson's mode. A step that is missed is noted, and the lesson goes on."""

    title = "Driving lesson"
    description = "Braking, sliding and the handbrake, in about a minute."
    has_opponents = False

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        """Begin again."""
        self.step = 0
        self._held_s = [0.0] * len(lesson_steps())
        self.hit_wall = [False] * len(lesson_steps())

    def config(self, catalog: Catalog, assists: str) -> RaceConfig:
        """Its race."""
        level = Level.read(_HERE / "lesson_level.toml")
        return RaceConfig(
            catalog=catalog, level=level, car=catalog.default_car, rules=Rules(1), assists=assists
        )

    def share(self, step: int) -> float:
        """How much of a step's goal has been met, from 0 to 1."""
        return min(1.0, self._held_s[step] / lesson_steps()[step].seconds)

    def passed(self, step: int) -> bool:
        """Whether its goal was met with no wall hit."""
        return self.share(step) >= 1 and not self.hit_wall[step]

    def after_step(self, race: Race, events: list[RaceEvent]) -> None:
        player, steps = race.player, lesson_steps()
        if race.time < 0 or player.finish_time is not None:
            return
        self.step = next(number for number, step in enumerate(steps) if player.distance < step.until_m)
        self.hit_wall[self.step] |= any(event.kind == "wall_hit" for event in events)
        if race.ticks % SAMPLE_TICKS == 0:
            frame = race.frame(player)
            if all(low <= frame[name] <= high for name, (low, high) in steps[self.step].hold.items()):
                self._held_s[self.step] += SAMPLE_S

    def after_rewind(self, race: Race) -> None:
        """A step can be tried again from the place that the car went back to."""
        for number, step in enumerate(lesson_steps()):
            if race.player.distance < step.until_m:
                self._held_s[number], self.hit_wall[number] = 0.0, False
