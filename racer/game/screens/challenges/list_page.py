"""The page that lists the challenges, with their medals."""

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

LIST_WIDTH, LESSON_WIDTH, PLAN_HEIGHT = 520, 118, 250
MIN_PROFILE_M = 8.0
"""The least height that the profile's box stands for, so that a bump does not look like a hill."""


def _draw_profile(panel: Panel, challenge: Challenge, box: FRect) -> None:
    """The route from the side, with its length and its climb."""
    points = height_profile(challenge.level)
    low, high = min(z for _, z in points), max(z for _, z in points)
    length, rise = points[-1][0], (box.height - 30) / max(MIN_PROFILE_M, high - low)
    climb = f", {high - low:.0f} m of climb" * (high - low > 2)
    panel.text((box.x, box.y + 12), f"{length:.0f} m{climb}", Palette.DIM, 12)
    line = [(box.x + box.width * s / length, box.bottom - 5 - rise * (z - low)) for s, z in points]
    panel.polygon([box.bottomleft, *line, box.bottomright], Palette.TRACK)
    panel.path(line, Palette.LOCK, 2)


class ChallengeList(Page):
    """The page of every challenge in teaching order, beside the focused one's brief. None is locked."""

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

        return [*map(item, self.challenges)] or [MenuItem("Back", self.app.close)]

    def play(self, challenge: Challenge) -> ChallengePlay:
        """Open a challenge at its brief."""
        index = self.menu.chosen = [each.id for each in self.challenges].index(challenge.id)
        following = self.challenges[index + 1 : index + 2]
        play = ChallengePlay(self, challenge.path, (lambda: self.play(following[0])) if following else None)
        play.show_brief()
        return play

    def paint(self, panel: Panel) -> None:
        won = [self.app.career.challenges.medal(challenge) for challenge in self.challenges]
        draw_medal_tally(panel, RIGHT, {medal: won.count(medal) for medal in MEDALS_ASCENDING})
        panel.card(FRect(LEFT, TOP, LIST_WIDTH, BOTTOM - TOP))
        self.menu.draw(panel, LEFT + LESSON_WIDTH, TOP + 12, LIST_WIDTH - LESSON_WIDTH - 108)
        if not self.challenges:
            return
        lesson = ""
        for row, box in self.menu.boxes.items():
            if lesson != (now := self.challenges[row].file.lesson):
                if lesson:
                    panel.line((LEFT + 16, box.top), (LEFT + LIST_WIDTH - 16, box.top), Palette.TRACK)
                panel.text((LEFT + 16, box.centery), LESSONS[lesson := now].upper(), Palette.LOCK, 12)
            for column, medal in enumerate(MEDALS_ASCENDING):
                has = medal_rank(medal) <= medal_rank(won[row])
                draw_medal(panel, (box.right + 28 + 26 * column, box.centery), 9, medal if has else "")
        self._paint_brief(panel, self.challenges[self.menu.chosen], won[self.menu.chosen])

    def _paint_brief(self, panel: Panel, challenge: Challenge, won: str) -> None:
        card = FRect(LEFT + LIST_WIDTH + 12, TOP, RIGHT - LEFT - LIST_WIDTH - 12, BOTTOM - TOP)
        panel.card(card)
        plan = FRect(card.x + 12, card.y + 12, card.width - 24, PLAN_HEIGHT)
        x, width = card.x + 24, card.width - 48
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
