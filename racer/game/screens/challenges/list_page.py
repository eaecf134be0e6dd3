"""The page that lists the challenges, with their medals."""

from functools import partial

from pygame import FRect

from racer.api import Palette
from racer.challenges.challenge import Challenge, all_challenges
from racer.challenges.challenge_schema import LESSONS
from racer.files.errors import InputError
from racer.game.app import App
from racer.game.art.level_plan import height_profile, paint_plan
from racer.game.art.medal_icons import draw_medal, draw_medal_tally
from racer.game.gfx.panel import Panel
from racer.game.screens.challenges import metric_tables
from racer.game.screens.challenges.play import ChallengePlay
from racer.game.ui.menu import Menu, MenuItem
from racer.game.ui.page import BOTTOM, LEFT, RIGHT, TOP, Page
from racer.session.medal_order import MEDALS, MEDALS_ASCENDING, medal_rank

LIST_WIDTH = 520
LESSON_WIDTH = 118
PLAN_HEIGHT = 250
MIN_PROFILE_M = 8.0
"""Minimum height range of the elevation profile in metres, so that a bump does not look like a hill."""


def _draw_profile(panel: Panel, challenge: Challenge, box: FRect) -> None:
    """Draw the elevation profile of a challenge's route in `box`, with its length and its climb."""
    points = height_profile(challenge.level)
    low = min(z for _, z in points)
    high = max(z for _, z in points)
    length = points[-1][0]
    height_scale = (box.height - 30) / max(MIN_PROFILE_M, high - low)
    climb = f", {high - low:.0f} m of climb" if high - low > 2 else ""
    panel.text((box.x, box.y + 12), f"{length:.0f} m{climb}", Palette.DIM, 12)
    line = [(box.x + box.width * s / length, box.bottom - 5 - height_scale * (z - low)) for s, z in points]
    panel.polygon([box.bottomleft, *line, box.bottomright], Palette.TRACK)
    panel.path(line, Palette.LOCK, 2)


class ChallengeList(Page):
    """The page that lists every challenge in teaching order, and describes the focused challenge.

    No challenge is locked.
    """

    title = "Challenges"
    hints = (("enter", "Choose"), ("back", "Back"))
    menu: Menu

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.challenges, errors = all_challenges(app.catalog)
        for error in errors:
            app.report(str(error))
        self.menu = Menu(self._items, 38, 14)
        unwon = (n for n, each in enumerate(self.challenges) if not app.career.challenges.medal(each))
        self.menu.chosen = next(unwon, 0)

    def _items(self) -> list[MenuItem]:
        def item(challenge: Challenge) -> MenuItem:
            return MenuItem(challenge.name, lambda: self.play(challenge))

        if not self.challenges:
            return [MenuItem("Back", self.app.close)]
        return [item(challenge) for challenge in self.challenges]

    def play(self, challenge: Challenge) -> ChallengePlay:
        """Open a challenge's page, and return the `ChallengePlay` that controls its screens."""
        index = [each.id for each in self.challenges].index(challenge.id)
        self.menu.chosen = index
        open_next = None
        if index + 1 < len(self.challenges):
            open_next = partial(self.play, self.challenges[index + 1])
        play = ChallengePlay(self, challenge.path, open_next)
        play.show_brief()
        return play

    def paint(self, panel: Panel) -> None:
        won = [self.app.career.challenges.medal(challenge) for challenge in self.challenges]
        draw_medal_tally(panel, RIGHT, {medal: won.count(medal) for medal in MEDALS_ASCENDING})
        panel.card(FRect(LEFT, TOP, LIST_WIDTH, BOTTOM - TOP))
        self.menu.draw(panel, LEFT + LESSON_WIDTH, TOP + 12, LIST_WIDTH - LESSON_WIDTH - 108)
        if not self.challenges:
            return
        previous_lesson = ""
        for row, box in self.menu.boxes.items():
            lesson = self.challenges[row].file.lesson
            if lesson != previous_lesson:
                if previous_lesson:
                    panel.line((LEFT + 16, box.top), (LEFT + LIST_WIDTH - 16, box.top), Palette.TRACK)
                panel.text((LEFT + 16, box.centery), LESSONS[lesson].upper(), Palette.LOCK, 12)
                previous_lesson = lesson
            for column, medal in enumerate(MEDALS_ASCENDING):
                is_won = medal_rank(medal) <= medal_rank(won[row])
                draw_medal(panel, (box.right + 28 + 26 * column, box.centery), 9, medal if is_won else "")
        self._paint_brief(panel, self.challenges[self.menu.chosen], won[self.menu.chosen])

    def _paint_brief(self, panel: Panel, challenge: Challenge, won: str) -> None:
        card = FRect(LEFT + LIST_WIDTH + 12, TOP, RIGHT - LEFT - LIST_WIDTH - 12, BOTTOM - TOP)
        panel.card(card)
        plan = FRect(card.x + 12, card.y + 12, card.width - 24, PLAN_HEIGHT)
        x = card.x + 24
        width = card.width - 48
        try:
            size = round(plan.width * panel.scale), round(plan.height * panel.scale)
            panel.picture(paint_plan(challenge.level, *size), plan.center, 8)
            _draw_profile(panel, challenge, FRect(card.right - 224, BOTTOM - 114, 200, 92))
        except InputError as error:
            panel.paragraph((x, plan.y + 24), str(error), width, Palette.BAD, 15, 8)
        panel.text((x, plan.bottom + 28), panel.fit(challenge.name, 26, width), size=26)
        panel.paragraph((x, plan.bottom + 62), challenge.file.brief, width, Palette.TEXT, 15, 5)
        limits = FRect((x, 0), metric_tables.table_size(challenge, len(MEDALS))).move_to(bottom=BOTTOM - 14)
        metric_tables.draw_limits(panel, challenge, limits, won)
