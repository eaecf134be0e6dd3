"""The title menu, shown over a running demo race."""

from pathlib import Path

import pygame

from racer.api import Palette, Point
from racer.career.wins import earned_liveries, liveries
from racer.game.activities import lesson
from racer.game.app import App
from racer.game.art.logo import paint_logo, paint_shade
from racer.game.gfx.panel import Panel
from racer.game.options.settings_page import SettingsPage
from racer.game.options.wheels_page import WheelsPage
from racer.game.screens.background_race import BackgroundRace
from racer.game.screens.challenges.list_page import ChallengeList
from racer.game.screens.cups.cup_list import CupList
from racer.game.screens.dropped_lap import race_dropped_lap
from racer.game.screens.last_race import last_config
from racer.game.screens.new_track_page import NewTrackPage
from racer.game.screens.race_setup import RaceSetup
from racer.game.screens.wins.wins_page import WinsPage
from racer.game.ui.menu import Menu, MenuItem
from racer.game.ui.page import LEFT, Page
from racer.session.race_types import FREE, RACE, SPLIT, TRIAL, RaceType
from racer.track.level import Level

MENU_WIDTH = 330
LESSON_CARD = pygame.FRect(LEFT + MENU_WIDTH + 8, 202, 340, 104)


class Title(Page):
    """The title page, at the bottom of the screen stack. Its demo race is the backdrop of the other menus."""

    hints = (("enter", "Choose"),)
    has_backdrop = True

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._background: BackgroundRace | None = None
        self._shade = app.display.picture(paint_shade())
        self._last_race = ""
        self._liveries: list[str] | None = None
        self.menu = Menu(self._items, 36)

    def enter(self) -> None:
        self.app.attempt(self._describe_last_race)
        self._announce_new_liveries()
        super().enter()

    def take_file(self, path: Path) -> bool:
        race_dropped_lap(self.app, path)
        return True

    def _announce_new_liveries(self) -> None:
        """Show a message naming any liveries that were unlocked since this page was last shown."""
        before = self._liveries
        self._liveries = earned_liveries(self.app.career.wins())
        if before is None:
            return
        new = [liveries()[name].name for name in self._liveries if name not in before]
        if new:
            self.app.toasts.say(f"New livery: {', '.join(new)}. Choose it under Wins and replays")

    def _describe_last_race(self) -> None:
        config = last_config(self.app, RACE)
        car = self.app.catalog_cache.car(config.car)
        rivals = "alone"
        if config.opponents:
            noun = "rivals" if config.opponents > 1 else "rival"
            rivals = f"against {config.opponents} {config.skill} {noun}"
        self._last_race = f"{config.level.name} in the {getattr(car, 'name', config.car)}, {rivals}."

    def _items(self) -> list[MenuItem]:
        app = self.app

        def setup_item(race_type: RaceType) -> MenuItem:
            return MenuItem(
                race_type.title, lambda: app.open(RaceSetup(app, race_type)), help=race_type.description
            )

        return [
            MenuItem("Race now", self._race_now, help=self._last_race),
            setup_item(RACE),
            MenuItem(
                "Championship",
                lambda: app.open(CupList(app)),
                help="A series of races for points. It is saved as you go.",
            ),
            MenuItem(
                "Challenges",
                lambda: app.open(ChallengeList(app)),
                help="Drivetrain puzzles: pick a part, move sliders, draw a map, write code.",
            ),
            setup_item(TRIAL),
            setup_item(SPLIT),
            setup_item(FREE),
            MenuItem(
                "Make a track",
                lambda: app.open(NewTrackPage(app)),
                help="Generate a track, import a real one, or draw your own.",
            ),
            MenuItem(
                "Wins and replays",
                lambda: app.open(WinsPage(app)),
                help="Your trophies, medals, liveries, records and replays, and what to try next.",
            ),
            MenuItem(
                "Settings",
                lambda: app.open(SettingsPage(app)),
                help="Display, sound, units, assists and controls.",
            ),
            MenuItem("Quit", lambda: app.close(keep=0)),
        ]

    def _race_now(self) -> None:
        setup = RaceSetup(self.app, RACE)
        self.app.open(setup)
        setup.start()

    def handle_action(self, action: str) -> bool:
        """Handle a menu action. On this page, "back" moves the focus to Quit but does not quit."""
        if action == "right" and self.app.settings.offer_lesson:
            lesson.open_lesson(self.app)
            return True
        if action == "delete" and self.app.settings.offer_lesson:
            self.app.change_settings(offer_lesson=False)
            return True
        if action == "back" and self.menu:
            self.menu.chosen = len(self.menu.items) - 1
            return True
        return super().handle_action(action)

    def point(self, at: Point, click: bool, drag: bool) -> None:
        if click and self.app.settings.offer_lesson and LESSON_CARD.collidepoint(at):
            self.handle_action("right")
        else:
            super().point(at, click, drag)

    def current_hints(self) -> list[tuple[str, str]]:
        hints: list[tuple[str, str]] = list(self.hints)
        if self.app.settings.offer_lesson:
            hints += [("right", "Take the lesson"), ("delete", "Skip the lesson")]
        return hints

    def _background_level(self) -> Level:
        """Return the level for the demo race behind the menus, normally the level shown most recently.

        The default level is used if none has been shown, or if that level has no route or is a challenge.
        """
        app = self.app
        if app.ground.tiles:
            last = app.ground.tiles.level
            if last.route and last.id.lower() not in app.catalog.challenges:
                return last
        return app.catalog_cache.usable_level(app.catalog.default_level)

    def _background_race(self) -> BackgroundRace:
        if self._background is None or self._background.over or self._background.displaced:
            self._background = BackgroundRace(self.app, self._background_level())
        return self._background

    def update(self, seconds: float) -> None:
        super().update(seconds)
        if self.app.input.devices.offer_setup:
            self.app.open(WheelsPage(self.app))

    def update_behind(self, seconds: float) -> None:
        self._background_race().update(seconds)
        self.app.audio.play_music()

    def draw_behind(self) -> None:
        self._background_race().draw()

    def dim_backdrop(self, window: pygame.Rect) -> None:
        self.app.display.draw(self._shade, (0, 0, 0.56 * window.width, window.height))

    def paint(self, panel: Panel) -> None:
        panel.image.blit(
            paint_logo(round(92 * panel.scale)), (round((LEFT - 6) * panel.scale), round(44 * panel.scale))
        )
        panel.text((LEFT + 2, 166), "Top-down rally, with a drivetrain you can see", size=19)
        if self.menu:
            self.menu.draw(panel, LEFT - 12, 202, MENU_WIDTH)
            panel.paragraph((LEFT + 2, 620), self.menu.item.help, 420, Palette.TEXT, 15, 2)
        if self.app.settings.offer_lesson:
            box = LESSON_CARD
            panel.rect((*box.inflate(6, 6),), Palette.LOCK, 13)
            panel.card(box, 255)
            panel.text((box.x + 18, box.y + 26), "New here? Take the lesson", size=20)
            panel.paragraph((box.x + 18, box.y + 58), lesson.DESCRIPTION, box.width - 90, Palette.DIM, 15, 2)
            x, y = box.right - 36, box.centery + 12
            panel.circle((x, y), 20, Palette.LOCK)
            panel.polygon([(x - 6, y - 10), (x + 10, y), (x - 6, y + 10)], Palette.PANEL)
