"""The page that lists the championships and rallies."""

from pygame import FRect

from racer.api import Palette
from racer.career.championship import Cup, cups
from racer.career.medals import medal_for_place
from racer.game.app import App
from racer.game.art.medal_icons import MEDAL_COLORS
from racer.game.art.trophy import UNWON_COLOR, paint_trophy
from racer.game.gfx.panel import Panel
from racer.game.screens.cups.cup_page import CupPage
from racer.game.screens.cups.rally_page import RallyPage, rally_progress
from racer.game.ui import cards
from racer.game.ui.menu import Menu, MenuItem
from racer.game.ui.menu_card import MENU_WIDTH, SIDE_CARD, draw_menu_card
from racer.game.ui.page import BOTTOM, LEFT, TOP, Page
from racer.race.ai.difficulty_levels import SKILLS
from racer.race.time_format import ordinal
from racer.session.regulations import CLASSES, STOCK


class CupList(Page):
    """The page that lists each cup, with its rounds and the trophies won in it."""

    title = "Championship"
    hints = (("enter", "Choose"), ("back", "Back"))

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.menu = Menu(lambda: [self._item(name) for name in cups()], 44)

    def _item(self, name: str) -> MenuItem:
        app = self.app
        season = self.app.career.championships.season(name)
        if app.career.runs_as_rally(name):
            return MenuItem(
                cups()[name].name + rally_progress(app, name), lambda: app.open(RallyPage(app, name))
            )
        under_way = f" ({len(season.rounds)}/{len(season.levels)})" if season and not season.over else ""
        return MenuItem(cups()[name].name + under_way, lambda: app.open(CupPage(app, name)))

    def open_cup(self, name: str) -> None:
        """Open the page of the cup with id `name`, as if the player had chosen it in the menu."""
        if self.menu:
            self.menu.chosen = list(cups()).index(name)
            self.menu.handle_action("enter")

    def paint(self, panel: Panel) -> None:
        if self.menu is None:
            return
        name, cup = list(cups().items())[self.menu.chosen]
        draw_menu_card(panel, self.menu)
        self._paint_trophies(panel, name, cup)
        self._paint_levels(panel, cup)

    def _paint_trophies(self, panel: Panel, name: str, cup: Cup) -> None:
        for row, car_class in enumerate(CLASSES):
            best = self.app.career.championships.best(name, car_class)
            y = BOTTOM - 264 + 128 * row
            if cup.legs and car_class != STOCK and not best:
                continue
            if car_class == STOCK:
                best = self.app.career.rallies.best(name, best)
            panel.text((LEFT + 26, y), f"YOUR BEST IN THE {car_class.upper()} CLASS", Palette.DIM, 12)
            for column, skill in enumerate(SKILLS):
                x = LEFT + (column + 0.5) * (MENU_WIDTH - 24) / len(SKILLS) + 12
                place = best.get(skill, 0)
                color = MEDAL_COLORS.get(medal_for_place(place), UNWON_COLOR)
                panel.picture(paint_trophy(round(62 * panel.scale), color), (x, y + 50))
                words = f"{skill.capitalize()}: {ordinal(place)}" if place else skill.capitalize()
                panel.text((x, y + 96), words, Palette.TEXT if place else Palette.DIM, 12, "center")

    def _paint_levels(self, panel: Panel, cup: Cup) -> None:
        panel.card(SIDE_CARD)
        panel.text((SIDE_CARD.x + 22, TOP + 34), cup.name, size=26)
        panel.text((SIDE_CARD.x + 22, TOP + 66), cup.description, size=15)
        panel.text(
            (SIDE_CARD.right - 22, TOP + 36),
            f"{len(cup.levels)} {'stages' if cup.legs else 'rounds'}  ·  {cup.opponents + 1} cars",
            Palette.TORQUE,
            14,
            "right",
        )
        columns = 2 if len(cup.levels) <= 4 else 3
        width = (SIDE_CARD.width - 32) / columns
        for number, level_name in enumerate(cup.levels):
            row, column = divmod(number, columns)
            box = FRect(SIDE_CARD.x + 22 + column * width, TOP + 94 + row * 228, width - 12, 186)
            if level := self.app.catalog_cache.level_with_route(level_name):
                cards.draw_map(panel, level, box)
            words = f"{number + 1}   {level.name if level else level_name}"
            panel.text((box.x + 4, box.bottom + 18), panel.fit(words, 16, box.width), size=16)
