"""The page of a championship, which shows its standings and starts its next round."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from pygame import FRect

from racer.api import Palette
from racer.career.championship import Season, cups, points_for
from racer.career.medals import medal_for_place
from racer.catalog.resolve_car import resolve_car
from racer.catalog.saved_setups import differences, saved_setups
from racer.files.errors import InputError, printable
from racer.files.toml_document import TomlDocument
from racer.game.activities.cup_race import CupRace
from racer.game.app import App
from racer.game.art.medal_icons import MEDAL_COLORS, draw_medal
from racer.game.art.trophy import paint_trophy
from racer.game.gfx.panel import Panel
from racer.game.options.settings_page import assists_item
from racer.game.race.podium import PODIUM_MOVES_S, PodiumEntry, draw_podium
from racer.game.race.race_screen import RaceScreen
from racer.game.screens.cups.event_page import EventPage
from racer.game.screens.cups.standings_table import PLACE_X, TOTAL_X, draw_driver_rows, draw_standings_heading
from racer.game.screens.race_menu_items import skill_item
from racer.game.screens.race_setup import SEEDS
from racer.game.ui import cards
from racer.game.ui.menu import MenuItem, cycle
from racer.game.ui.menu_card import MENU_WIDTH, SIDE_CARD, draw_menu_card
from racer.game.ui.page import BOTTOM, LEFT, TOP
from racer.race.teams import YOU
from racer.race.time_format import ordinal
from racer.replay.race_source import Entrant
from racer.session.race_config import RaceConfig
from racer.session.regulations import CLASSES, STOCK
from racer.track.level import Level


class CupPage(EventPage[Season]):
    """The page of a championship. The car, rival skill and class can be chosen until the first round."""

    noun = "season"
    results_noun = "points"

    def __init__(self, app: App, name: str) -> None:
        super().__init__(app, name, app.career.championships.season, app.career.championships.keep)
        self._podium_s = 0.0

    def new_event(self, previous: Season | None) -> Season:
        app = self.app
        cup = cups()[self.name]
        return Season(
            car=app.catalog_cache.usable_car(cup.car),
            skill=previous.skill if previous else app.settings.last.skill,
            car_class=previous.car_class if previous else STOCK,
            seed=app.random.randrange(SEEDS),
            opponents=cup.opponents,
            levels=cup.levels,
        )

    def _change(self, **changes: object) -> None:
        self.event = self.event.changed(**changes)

    def pick_car(self, name: str) -> None:
        self._change(car=name, setup={})

    def _race(self, level: Level) -> None:
        season = self.event
        config = season.next_race(self.app.catalog, level, self.app.settings.assists)
        activity = CupRace(lambda results: self.keep(season.after(results)), self._keep_setup)
        self.app.open(RaceScreen(self.app, config, activity))

    def _keep_setup(self, config: RaceConfig) -> None:
        """Save the changes made in the garage, so that they apply in the next round."""
        with suppress(InputError):
            setup = self._setup_data(config.setups, config.level.main_surface)
            if setup != self.event.setup:
                self.keep(self.event.changed(setup=setup))

    def _setup_data(self, setups: Sequence[TomlDocument], surface: str = "") -> dict[str, Any]:
        """Merge `setups` into one setup, and return its differences from the stock car.

        Raises `InputError` if the season's car class does not allow the result.
        """
        stock = resolve_car(self.app.catalog, self.event.car, surface, [])
        spec = resolve_car(self.app.catalog, self.event.car, surface, setups)
        CLASSES[self.event.car_class].enforce(stock, spec)
        return differences(stock, spec)

    def _setup_items(self) -> list[MenuItem]:
        """Return a list holding the menu item that chooses a saved setup allowed by the season's class.

        The list is empty if the season is for stock cars.
        """
        if self.event.car_class == STOCK:
            return []
        offered: dict[str, dict[str, Any]] = {"Stock": {}}
        saved, _ = saved_setups(self.event.car)
        for path, file in saved.items():
            with suppress(InputError):
                setup = self._setup_data([TomlDocument.read(path)])
                offered.setdefault(printable(file.name or path.stem), setup)
        current = next((name for name, data in offered.items() if data == self.event.setup), "Edited")

        def step(places: int) -> None:
            self._change(setup=offered[cycle(list(offered), current, places)])

        return [
            MenuItem("Setup", None, current, step, "A saved one, or change it in the garage as you race.")
        ]

    def start_again(self) -> None:
        super().start_again()
        if self.app.career.runs_as_rally(self.name):
            self.app.close()

    def next_items(self, start_again: MenuItem) -> list[MenuItem]:
        season = self.event
        rounds_done = len(season.rounds)
        if level := self.app.catalog_cache.level_with_route(season.levels[rounds_done]):
            items = [
                MenuItem(
                    f"Race round {rounds_done + 1}",
                    partial(self._race, level),
                    level.name,
                    help=level.file.description,
                )
            ]
        else:
            help = f"The level {season.levels[rounds_done]} cannot be found. Nobody scores."
            items = [
                MenuItem(f"Skip round {rounds_done + 1}", lambda: self.keep(season.after([])), help=help)
            ]
        if rounds_done:
            return [*items, *self._setup_items(), start_again, assists_item(self.app)]
        skill = skill_item(season.skill, lambda skill: self._change(skill=skill))
        car_class = MenuItem(
            "Class",
            None,
            season.car_class.capitalize(),
            lambda step: self._change(car_class=cycle(list(CLASSES), season.car_class, step), setup={}),
            "Stock allows no changes. Open allows your own differentials and throttle map.",
        )
        return [
            *items,
            self.car_item("Everyone races the car that you choose."),
            skill,
            car_class,
            *self._setup_items(),
            assists_item(self.app),
        ]

    def paint(self, panel: Panel) -> None:
        season = self.event
        draw_menu_card(panel, self.menu, TOP + 284, 2)
        box = FRect(LEFT + 12, BOTTOM - 232, MENU_WIDTH - 24, 220)
        if season.over:
            self._paint_podium(panel)
        elif level := self.app.catalog_cache.level_with_route(season.levels[len(season.rounds)]):
            cards.draw_map(panel, level, box)
        self._paint_table(panel)

    def _paint_podium(self, panel: Panel) -> None:
        """Draw the podium of the season's top three, below the player's final place and any trophy."""
        season = self.event
        spec = self.app.catalog_cache.car(self.event.car)
        box = FRect(LEFT + 12, BOTTOM - 342, MENU_WIDTH - 24, 330)
        medal = medal_for_place(season.place)
        words = "Champion" if season.place == 1 else f"{ordinal(season.place)} overall"
        x = box.centerx + 44 if medal else box.centerx
        panel.text((x, box.top - 56), words, MEDAL_COLORS.get(medal, Palette.TEXT), 48, "center")
        if medal:
            trophy = paint_trophy(round(84 * panel.scale), MEDAL_COLORS[medal])
            panel.picture(trophy, (x - panel.measure(words, 48) / 2 - 54, box.top - 56))
        if not isinstance(spec, InputError):
            placed = []
            for name, points, _ in season.standings()[:3]:
                entrant = Entrant.in_car(name, name == YOU, spec, spec.look, spec.look.color)
                placed.append(PodiumEntry(entrant, f"{points} points"))
            draw_podium(panel, box, placed, self._podium_s)

    def update(self, seconds: float) -> None:
        super().update(seconds)
        self._podium_s = self._podium_s + seconds if self.event.over else 0.0
        if 0 < self._podium_s < PODIUM_MOVES_S:
            self.stale = True

    def _paint_table(self, panel: Panel) -> None:
        season = self.event
        standings = self.event.standings()
        car = getattr(self.app.catalog_cache.car(season.car), "name", season.car)
        draw_standings_heading(panel, "Standings", f"{car}, {season.skill}, {season.car_class}", 230)
        step = min(54.0, 340 / max(1, len(season.levels)))
        column_xs = [SIDE_CARD.right - 120 - step * later for later in reversed(range(len(season.levels)))]
        for number, x in enumerate(column_xs):
            color = Palette.TORQUE if number == len(season.rounds) else Palette.DIM
            panel.text((x, TOP + 36), f"R{number + 1}", color, 13, "center")
        panel.text((TOTAL_X, TOP + 36), "POINTS", Palette.DIM, 13, "right")
        rows = draw_driver_rows(panel, self.app, season.car, [name for name, _, _ in standings], 19)
        for index, standing in enumerate(standings):
            y, height, color, size = rows[index]
            panel.text((PLACE_X, y), str(index + 1) if season.rounds else "-", color, size, "right")
            for x, place in zip(column_xs, standing.places, strict=False):
                medal = medal_for_place(place)
                if medal:
                    draw_medal(panel, (x, y), min(15, height / 2 - 3), medal)
                points = str(points_for(place)) if place else "-"
                panel.text((x, y), points, Palette.PANEL if medal else Palette.DIM, 14, "center")
            panel.text((TOTAL_X, y), str(standing.points), color, size, "right")
