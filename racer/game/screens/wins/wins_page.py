"""The page that shows all that the player has won, and what to try next."""

from dataclasses import replace
from math import ceil

from pygame import FRect

from racer.api import Palette
from racer.career.championship import cups
from racer.career.wins import best_medal, earned_liveries, liveries
from racer.catalog.catalog import defaults
from racer.catalog.shipped_ids import is_shipped
from racer.challenges.challenge import all_challenges
from racer.game.activities import lesson
from racer.game.app import App
from racer.game.art.medal_icons import MEDAL_COLORS, draw_medal, draw_medal_tally
from racer.game.art.trophy import UNWON_COLOR, paint_trophy
from racer.game.gfx.panel import Panel
from racer.game.screens.wins.record_list import RecordList
from racer.game.screens.wins.replay_list import ReplayList
from racer.game.screens.wins.suggestions import suggestions
from racer.game.ui import cards
from racer.game.ui.menu import Menu, MenuItem, cycle
from racer.game.ui.page import BOTTOM, LEFT, RIGHT, TOP, Page
from racer.race.ai.difficulty_levels import SKILLS
from racer.session.medal_order import MEDALS
from racer.vehicle.car_spec import CarSpec

_MENU = FRect(LEFT, TOP, 390, BOTTOM - TOP)
_LEVELS = FRect(_MENU.right + 10, TOP, 356, _MENU.height)
_CUPS = FRect(_LEVELS.right + 10, TOP, RIGHT - _LEVELS.right - 10, 246)
_CHALLENGES = FRect(_CUPS.x, _CUPS.bottom + 10, _CUPS.width, BOTTOM - _CUPS.bottom - 10)
MAX_CHALLENGES = 20
FIXED_ITEMS = 4
"""Number of menu rows that always follow the suggestions of what to try next, below a divider."""


class WinsPage(Page):
    """The page of trophies and medals, with a menu of suggestions, liveries, records and replays."""

    title = "Your wins"
    menu: Menu

    def __init__(self, app: App) -> None:
        super().__init__(app)
        shipped = (
            name for name in app.catalog_cache.level_names(False) if is_shipped(app.catalog.levels[name])
        )
        self._levels = [app.catalog_cache.usable_level(name) for name in shipped]
        self._challenges = all_challenges(app.catalog)[0]
        self._shown_livery = app.settings.livery.lower() if app.paint else ""
        """Id of the livery being previewed, which may still be locked, or "" for the car's own paint."""
        self.menu = Menu(self._items, 38)

    def _items(self) -> list[MenuItem]:
        app = self.app
        self.wins = app.career.wins()
        return [
            *suggestions(app, self.wins, self._levels, self._challenges),
            self._livery_item(),
            MenuItem(
                "Records", lambda: app.open(RecordList(app)), help="See your best laps, and watch them."
            ),
            MenuItem(
                "Replays", lambda: app.open(ReplayList(app)), help="Watch the races that you have saved."
            ),
            MenuItem(lesson.TITLE, lambda: lesson.open_lesson(app), help=lesson.DESCRIPTION),
        ]

    def _livery_item(self) -> MenuItem:
        earned = earned_liveries(self.wins)
        livery = liveries().get(self._shown_livery)

        def step(places: int) -> None:
            self._shown_livery = cycle(["", *liveries()], self._shown_livery, places)
            if self._shown_livery in ("", *earned):
                self.app.change_settings(livery=self._shown_livery)

        help = f"You have earned {len(earned)} of {len(liveries())}."
        if livery and self._shown_livery not in earned:
            help = livery.needs
            if livery.count > 1:
                help += f" You have {livery.progress(self.wins)}."
        return MenuItem("Livery", None, livery.name if livery else "The car's own", step, help)

    def _medal_counts(self) -> dict[str, int]:
        """Return how many of each medal the player has, counting only the best medal in each event."""
        events = {(win.kind, win.subject, win.skill) for win in self.wins}
        best = [best_medal(self.wins, (kind,), subject, skill) for kind, subject, skill in events]
        return {medal: best.count(medal) for medal in MEDALS}

    def paint(self, panel: Panel) -> None:
        draw_medal_tally(panel, RIGHT, self._medal_counts())
        for box in (_MENU, _LEVELS, _CUPS, _CHALLENGES):
            panel.card(box)
        panel.text((_MENU.x + 26, TOP + 22), "TRY NEXT", Palette.DIM, 12)
        self.menu.draw(panel, _MENU.x + 12, TOP + 36, _MENU.width - 24)
        first_fixed = len(self.menu.items) - FIXED_ITEMS
        first = self.menu.boxes.get(first_fixed)
        if first and self.menu.chosen != first_fixed:
            panel.line((first.x + 14, first.y), (first.right - 8, first.y), Palette.TRACK)
        panel.paragraph((_MENU.x + 26, TOP + 360), self.menu.item.help, _MENU.width - 52, Palette.DIM, 15, 2)
        self._paint_car(panel, FRect(_MENU.x + 12, BOTTOM - 162, _MENU.width - 24, 150))
        self._paint_levels(panel)
        self._paint_cups(panel)
        self._paint_challenges(panel)

    def _paint_car(self, panel: Panel, box: FRect) -> None:
        cache = self.app.catalog_cache
        livery = liveries().get(self._shown_livery)
        spec = cache.car(cache.usable_car(self.app.settings.last.car))
        if isinstance(spec, CarSpec):
            look = spec.look.model_copy(update=livery.paint if livery else {})
            cards.draw_portrait(panel, replace(spec, look=look), box)
        if livery and self._shown_livery not in earned_liveries(self.wins):
            panel.chip((box.x + 8, box.y + 8, 104, 22), "Not earned yet", Palette.TORQUE)

    def _paint_levels(self, panel: Panel) -> None:
        scored = defaults().scored_mode
        columns = {"trial": "LAP", "backwards": "BACK", "open": "OPEN", scored: scored.upper()}
        column_xs = [_LEVELS.right - 34 - 48 * later for later in reversed(range(len(columns)))]
        panel.text((_LEVELS.x + 18, TOP + 22), "LEVELS", Palette.DIM, 12)
        for x, heading in zip(column_xs, columns.values(), strict=True):
            panel.text((x, TOP + 22), heading, Palette.DIM, 11, "center")
        step = (_LEVELS.height - 48) / max(18, len(self._levels))
        for row, level in enumerate(self._levels):
            y = TOP + 38 + (row + 0.5) * step
            medals = [best_medal(self.wins, (kind,), level.id.lower()) for kind in columns]
            color = Palette.TEXT if any(medals) else Palette.DIM
            panel.text(
                (_LEVELS.x + 18, y), panel.fit(level.name, 15, column_xs[0] - _LEVELS.x - 34), color, 15
            )
            for x, medal in zip(column_xs, medals, strict=True):
                draw_medal(panel, (x, y), 9, medal)

    def _paint_cups(self, panel: Panel) -> None:
        column_xs = [_CUPS.right - 30 - 46 * later for later in reversed(range(len(SKILLS)))]
        panel.text((_CUPS.x + 18, TOP + 22), "CHAMPIONSHIPS", Palette.DIM, 12)
        for x, skill in zip(column_xs, SKILLS, strict=True):
            panel.text((x, TOP + 22), skill.upper(), Palette.DIM, 10, "center")
        for row, (name, cup) in enumerate(cups().items()):
            y = TOP + 36 + (row + 0.5) * (_CUPS.height - 44) / len(cups())
            medals = [best_medal(self.wins, ("cup", "rally"), name, skill) for skill in SKILLS]
            color = Palette.TEXT if any(medals) else Palette.DIM
            panel.text((_CUPS.x + 18, y), panel.fit(cup.name, 15, column_xs[0] - _CUPS.x - 34), color, 15)
            for x, medal in zip(column_xs, medals, strict=True):
                panel.picture(
                    paint_trophy(round(32 * panel.scale), MEDAL_COLORS.get(medal, UNWON_COLOR)), (x, y)
                )

    def _paint_challenges(self, panel: Panel) -> None:
        box = _CHALLENGES
        shown = self._challenges[:MAX_CHALLENGES]
        medals = [best_medal(self.wins, ("challenge",), each.key) for each in self._challenges]
        panel.text((box.x + 18, box.y + 22), "CHALLENGES", Palette.DIM, 12)
        won = sum(1 for medal in medals if medal)
        panel.text((box.right - 18, box.y + 22), f"{won} of {len(medals)}", Palette.DIM, 12, "right")
        rows = max(7, ceil(len(shown) / 2))
        for number, (challenge, medal) in enumerate(zip(shown, medals, strict=False)):
            column, row = divmod(number, rows)
            x = box.x + 28 + column * (box.width / 2 - 8)
            y = box.y + 38 + (row + 0.5) * (box.height - 48) / rows
            draw_medal(panel, (x, y), 9, medal)
            color = Palette.TEXT if medal else Palette.DIM
            panel.text((x + 18, y), panel.fit(challenge.name, 15, box.width / 2 - 44), color, 15)
