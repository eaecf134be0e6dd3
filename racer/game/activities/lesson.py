"""The driving lesson: a short stage with one thing to try in each section."""

import re
from functools import cache, partial
from pathlib import Path

from racer.api import Palette, Point, RaceEvent
from racer.catalog.catalog import Catalog
from racer.files.schema import Schema, Text
from racer.files.toml_document import TomlDocument
from racer.game.app import App
from racer.game.gfx.panel import Panel
from racer.game.hud.hud_panel import HudPanel
from racer.game.race.activity import Activity
from racer.game.race.presenter import RacePresenter
from racer.game.race.race_screen import RaceScreen
from racer.game.race.results_tables import WIDTH
from racer.race.race import Race
from racer.race.rules import Rules
from racer.replay.race_source import SAMPLE_S, SAMPLE_TICKS
from racer.session.observer import Observer
from racer.session.race_config import RaceConfig
from racer.track.level import Level

TITLE = "Driving lesson"
DESCRIPTION = "Braking, sliding, the handbrake and pace notes, in about a minute."
PROMPT_SIZE = (640, 80)
_ROW_HEIGHT = 44
_BAR_STEPS = 20
_KEYCAP_PADDING = 6
_KEYCAP_MARGIN = 3
_HERE = Path(__file__).parent


class LessonStep(Schema):
    """One exercise of the lesson. lesson_steps.toml describes the keys."""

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
    """Return the lesson's steps, in the order that they are driven."""
    return TomlDocument.read(_HERE / "lesson_steps.toml").parse(_LessonFile).steps


def lesson_config(catalog: Catalog, assists: str) -> RaceConfig:
    """Return the config of the lesson's race: the default car, alone on the lesson's level."""
    level = Level.read(_HERE / "lesson_level.toml")
    return RaceConfig(catalog=catalog, level=level, car=catalog.default_car, rules=Rules(1), assists=assists)


def open_lesson(app: App) -> None:
    """Start the lesson."""
    app.open(RaceScreen(app, lesson_config(app.catalog, app.settings.assists), Lesson()))


class LessonProgress(Observer):
    """Tracks which step of the driving lesson the player is on, and which steps were passed.

    The lesson goes on even if a step is missed. A step that is passed stays passed until a restart.
    """

    def __init__(self) -> None:
        self.step = 0
        self._held_s = [0.0] * len(lesson_steps())
        self.hit_wall = [False] * len(lesson_steps())

    def share(self, step: int) -> float:
        """Return how much of a step's goal has been met, from 0 to 1."""
        return min(1.0, self._held_s[step] / lesson_steps()[step].seconds)

    def passed(self, step: int) -> bool:
        """Whether a step's goal has been met."""
        return self.share(step) >= 1

    def after_step(self, race: Race, events: list[RaceEvent]) -> None:
        player = race.player
        if race.time < 0 or player.finish_time is not None:
            return
        steps = lesson_steps()
        self.step = next(number for number, step in enumerate(steps) if player.distance < step.until_m)
        if self.passed(self.step):
            return
        if any(event.kind == "wall_hit" for event in events):
            self.hit_wall[self.step] = True
            self._held_s[self.step] = 0.0
        if race.ticks % SAMPLE_TICKS == 0:
            frame = race.frame(player)
            if all(low <= frame[name] <= high for name, (low, high) in steps[self.step].hold.items()):
                self._held_s[self.step] += SAMPLE_S

    def after_rewind(self, race: Race) -> None:
        """Clear the progress of the steps from the car's place on that are not yet passed."""
        for number, step in enumerate(lesson_steps()):
            if race.player.distance < step.until_m and not self.passed(number):
                self._held_s[number] = 0.0
                self.hit_wall[number] = False


class Lesson(Activity):
    """The driving lesson's activity, which shows an instruction for each step and then the results.

    The instructions name the keys or buttons that the player has bound.
    """

    exit_label = "Leave the lesson"
    progress: LessonProgress

    def begin(self, app: App, run: RacePresenter) -> None:
        self._app = app
        self.progress = LessonProgress()
        run.session.observers.append(self.progress)

    def before_draw(self, run: RacePresenter) -> None:
        """Stop the title screen from offering the lesson, once the player has reached its finish."""
        if run.player.finish_time is not None and self._app.settings.offer_lesson:
            self._app.change_settings(offer_lesson=False)

    def panels(self, run: RacePresenter) -> list[HudPanel]:
        return [HudPanel("lesson", "prompt", PROMPT_SIZE, partial(self._draw_prompt, run=run))]

    def _draw_prompt(self, panel: Panel, run: RacePresenter) -> None:
        number = self.progress.step
        step = lesson_steps()[number]
        share = int(self.progress.share(number) * _BAR_STEPS) / _BAR_STEPS
        right = panel.width - 18
        passed = self.progress.passed(number)
        _draw_mark(panel, (30, 21), passed)
        panel.text((52, 21), step.title, Palette.GOOD if passed else Palette.TORQUE, 21)
        leave = "".join(_with_controls("{pause} to leave", run))
        panel.text(
            (right, 21), f"{number + 1} of {len(lesson_steps())}  ·  {leave}", Palette.DIM, 13, "right"
        )
        _draw_instruction(panel, _with_controls(step.text, run), right - 18)
        panel.bar((18, 69, right - 18, 5), share, Palette.GOOD)

    def results_height(self, run: RacePresenter) -> float:
        return 72 + _ROW_HEIGHT * len(lesson_steps())

    def draw_results(self, panel: Panel, run: RacePresenter) -> None:
        steps = lesson_steps()
        passed = [number for number in range(len(steps)) if self.progress.passed(number)]
        panel.text((26, 32), "Ready to race" if len(passed) == len(steps) else "Lesson over", size=26)
        panel.text((WIDTH - 26, 35), f"{len(passed)} of {len(steps)}", Palette.DIM, 16, "right")
        for number, step in enumerate(steps):
            y = 86 + number * _ROW_HEIGHT
            _draw_mark(panel, (38, y), number in passed)
            panel.text((62, y - 9), step.title, size=16)
            advice = "".join(_with_controls(step.advice, run))
            panel.text((62, y + 10), panel.fit(advice, 13, WIDTH - 88), Palette.DIM, 13)
            if number not in passed:
                reason = "hit the wall" if self.progress.hit_wall[number] else "missed"
                panel.text((WIDTH - 26, y - 9), reason, Palette.TORQUE, 13, "right")


def _with_controls(text: str, run: RacePresenter) -> list[str]:
    """Split `text` at placeholders such as `{accelerate}`, and replace each with its control's name.

    The result alternates between plain text and the name of the key or button for an action.
    """
    pieces = re.split("[{}]", text)
    if control_for := run.hud.control_for:
        pieces[1::2] = [control_for(action, every=True) for action in pieces[1::2]]
    return pieces


def _draw_instruction(panel: Panel, pieces: list[str], room: float) -> None:
    """Draw a lesson instruction on one line, shrunk if necessary to fit the width `room`.

    `pieces` alternates between plain text and the names of controls, which are drawn as keycaps.
    """
    widths = [panel.measure(piece, 17) for piece in pieces]
    widths[1::2] = [width + 2 * (_KEYCAP_MARGIN + _KEYCAP_PADDING) for width in widths[1::2]]
    shrink = min(1.0, room / sum(widths))
    x = 18.0
    for number, (piece, width) in enumerate(zip(pieces, widths, strict=True)):
        if number % 2:
            left = x + _KEYCAP_MARGIN * shrink
            panel.rect((left, 37, (width - 2 * _KEYCAP_MARGIN) * shrink, 26), Palette.TEXT, 5)
            panel.text((left + _KEYCAP_PADDING * shrink, 50), piece, Palette.PANEL, 17 * shrink)
        else:
            panel.text((x, 50), piece, Palette.TEXT, 17 * shrink)
        x += width * shrink


def _draw_mark(panel: Panel, at: Point, passed: bool) -> None:
    x, y = at
    panel.circle(at, 12, Palette.GOOD if passed else Palette.TRACK)
    if passed:
        panel.line((x - 6, y), (x - 2, y + 5), Palette.PANEL, 3)
        panel.line((x - 2, y + 5), (x + 6, y - 5), Palette.PANEL, 3)
