"""The driving lesson's prompts, and its results."""

import re
from functools import lru_cache

from racer.api import Palette, Point
from racer.game.app import App
from racer.game.gfx.panel import Panel
from racer.game.race.activity import ModeView
from racer.game.race.presenter import RacePresenter
from racer.game.race.race_screen import RaceScreen
from racer.game.race.results_tables import WIDTH
from racer.modes.lesson import Lesson, lesson_steps

PROMPT_SIZE = (640, 96)
_ROW_HEIGHT = 44
_BAR_STEPS = 20


def open_lesson(app: App) -> None:
    """Start the lesson. From now on the title no longer offers it."""
    lesson = Lesson()
    app.open(RaceScreen(app, lesson.config(app.catalog, app.settings.assists), LessonView(lesson)))
    app.change_settings(offer_lesson=False)


def _draw_mark(panel: Panel, at: Point, passed: bool) -> None:
    x, y = at
    panel.circle(at, 12, Palette.GOOD if passed else Palette.TRACK)
    if passed:
        panel.line((x - 6, y), (x - 2, y + 5), Palette.PANEL, 3)
        panel.line((x - 2, y + 5), (x + 6, y - 5), Palette.PANEL, 3)


@lru_cache(maxsize=2)
def _prompt(step: int, pieces: tuple[str, ...], share: float, note: str, scale: float) -> Panel:
    """A step's prompt. `pieces` are its words, and every second one is a control."""
    panel, right = Panel(*PROMPT_SIZE, scale, 240), PROMPT_SIZE[0] - 18
    _draw_mark(panel, (30, 26), share >= 1)
    panel.text((52, 26), lesson_steps()[step].title, Palette.GOOD if share >= 1 else Palette.TORQUE, 24)
    panel.text((right, 26), f"{step + 1} of {len(lesson_steps())}  ·  {note}", Palette.DIM, 13, "right")
    widths = [panel.measure(piece, 17) + 12 * (n % 2) for n, piece in enumerate(pieces)]
    x, shrink = 18.0, min(1.0, (right - 18) / sum(widths))
    for number, (piece, width) in enumerate(zip(pieces, widths, strict=True)):
        if number % 2:
            panel.rect((x, 47, width * shrink, 26), Palette.TEXT, 5)
        color = Palette.PANEL if number % 2 else Palette.TEXT
        panel.text((x + 6 * shrink * (number % 2), 60), piece, color, 17 * shrink)
        x += width * shrink
    panel.bar((18, 82, right - 18, 5), share, Palette.GOOD)
    return panel


class LessonView(ModeView):
    """The view of the lesson, whose prompts name the player's own controls."""

    exit_label = "Leave the lesson"
    mode: Lesson

    def begin(self, app: App, run: RacePresenter) -> None:
        self.mode.reset()
        run.hud.prompt = lambda scale: self._prompt(run, scale)

    def _pieces(self, run: RacePresenter, text: str) -> tuple[str, ...]:
        name, pieces = run.hud.control_for, re.split("[{}]", text)
        return tuple(name(piece, every=True) if name and n % 2 else piece for n, piece in enumerate(pieces))

    def _prompt(self, run: RacePresenter, scale: float) -> Panel:
        step = self.mode.step
        share = int(self.mode.share(step) * _BAR_STEPS) / _BAR_STEPS
        note = "".join(self._pieces(run, "{pause} to skip"))
        return _prompt(step, self._pieces(run, lesson_steps()[step].text), share, note, scale)

    def results_height(self, run: RacePresenter) -> float:
        return 72 + _ROW_HEIGHT * len(lesson_steps())

    def draw_results(self, panel: Panel, run: RacePresenter) -> None:
        steps, lesson = lesson_steps(), self.mode
        passed = sum(map(lesson.passed, range(len(steps))))
        panel.text((26, 32), "Ready to race" if passed == len(steps) else "Lesson over", size=26)
        panel.text((WIDTH - 26, 35), f"{passed} of {len(steps)}", Palette.DIM, 16, "right")
        for number, step in enumerate(steps):
            y = 86 + number * _ROW_HEIGHT
            _draw_mark(panel, (38, y), lesson.passed(number))
            panel.text((62, y - 9), step.title, size=16)
            advice = "".join(self._pieces(run, step.advice))
            panel.text((62, y + 10), panel.fit(advice, 13, WIDTH - 88), Palette.DIM, 13)
            if not lesson.passed(number):
                why = "hit the wall" if lesson.hit_wall[number] else "missed"
                panel.text((WIDTH - 26, y - 9), why, Palette.TORQUE, 13, "right")
